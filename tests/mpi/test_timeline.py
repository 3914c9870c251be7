"""The timeline and the steps, on a driven clock, against the rule in docs/nestlog.xsd."""
import random
from collections import Counter

from command.cases import CommandCase, seconds, table
from support.harness import Script, alone, parse_csv, said, started

MS = 10**6


def scramble(level, number):
    bits = (number * 64 + level + 1) * 0x9e3779b97f4a7c15 % 2**64
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb % 2**64
    return bits ^ bits >> 31


def moment(level, number):
    for below in range(level, 0, -1):
        number = 2 * number + scramble(below, number) % 2
    return number * 65536 + scramble(0, number) % 65536


def moments(start, end):
    """The interval, and the times."""
    for level in range(40):
        interval = 65536 << level
        if (end - start) // interval <= 2050:
            times = [moment(level, number) for number in range(start // interval, end // interval + 1)]
            times = [time for time in times if start <= time < end]
            if len(times) <= 2048:
                return interval, times


CATEGORIES = {"a": None, "b": None, "MPI_Recv": "mpi", "idle": "wait", "MPI_File_write": "mpi"}
WAITS = ("MPI_Recv", "idle")


def random_calls(seed, start, end):
    """For each of three ranks, calls with gaps between them."""
    chance, ranks = random.Random(seed), []
    for _ in range(3):
        times = sorted(chance.sample(range(start, end), 60))
        ranks.append([(chance.choice([*CATEGORIES, *WAITS]), *pair) for pair in zip(times[::2], times[1::2])])
    return ranks


def play_calls(script, ranks, end):
    for rank, calls in enumerate(ranks):
        for name, begin, finish in calls:
            script.on(rank).call(name, begin, finish, CATEGORIES[name])
    return script.at(end)


def waiting_of(ranks, start, end):
    """The waiting caused by (rank, path), the transfer, and all waiting."""
    interval, times = moments(start, end)
    caused, transfer, waiting = Counter(), 0, 0
    for time in times:
        paths = [next((name for name, begin, finish in calls if begin <= time < finish), "") for calls in ranks]
        workers = [(rank, path) for rank, path in enumerate(paths) if path not in WAITS]
        lost = interval * (len(paths) - len(workers))
        waiting += lost
        transfer += 0 if workers else lost
        for worker in workers:
            caused[worker] += lost // len(workers)
    return caused, transfer, waiting


class Waiting(CommandCase):
    def assert_exact(self, name, ranks, start, end):
        caused, transfer, waiting = waiting_of(ranks, start, end)
        self.assertGreater(sum(caused.values()), 0)
        by_rank = {(int(row["rank"]), row["path"].partition("/")[2]): int(row["wait_caused_ns"])
                   for row in parse_csv(self.nestlog("convert", name, "-o", "ranks-csv:-"))}
        self.assertEqual(by_rank, {(rank, path): sum(ns for (who, where), ns in caused.items()
                                                     if who == rank and path in (where, "")) for rank, path in by_rank})
        self.assertEqual({path: int(row["wait_caused_ns"]) for path, row in self.csv_of(name).items()},
                         {path: sum(ns for (_, where), ns in by_rank.items() if where == path) for _, path in by_rank})
        told = self.xml(name).find("page/waiting")
        self.assertEqual((int(told.get("caused")), int(told.get("transfer"))), (waiting - transfer, transfer))
        self.assert_valid(name)

    def test_it_is_exact_in_runs_of_any_length(self):
        for end in 110 * MS, seconds(7), seconds(90000):
            ranks = random_calls(end, 0, end)
            self.assert_exact(self.record(play_calls(started(), ranks, end).mpi_finalize(), 3), ranks, 0, end)
            self.assertIn(len(self.xml().find("run/timeline").get("working").split()), range(1024, 2049))

    def test_a_short_stretch_after_a_reset_has_as_many_moments(self):
        start, end = seconds(1000), seconds(1001)
        ranks = random_calls(1, start, end)
        script = play_calls(started().call("before", 0, start).reset(), ranks, end)
        self.assert_exact(self.record(script.mpi_finalize(), 3), ranks, start, end)

    def test_each_clock_counts_from_its_reading_at_init(self):
        ranks, script = random_calls(2, 0, seconds(3)), Script().mpi_init()
        for rank in range(3):
            script.on(rank).at(seconds(500 * rank))
        script.init("world")
        for rank, calls in enumerate(ranks):
            offset = seconds(500 * rank)
            for name, begin, end in calls:
                script.on(rank).call(name, begin + offset, end + offset, CATEGORIES[name])
            script.on(rank).at(seconds(3) + offset)
        self.assert_exact(self.record(script.mpi_finalize(), 3), ranks, 0, seconds(3))

    def test_merging_and_recovering_give_the_same(self):
        ranks = random_calls(3, 0, seconds(5))
        script = play_calls(started(), ranks, seconds(5))
        for rank in range(3):  # a launcher ends the job when one rank leaves, so each writes its own file first
            script.on(rank).view("self", f"left.rank{rank}.xml")
        self.play(script.die(), 3, "none", status=None, NESTLOG_SPOOL="spool")
        self.nestlog("merge", *(f"left.rank{rank}.xml" for rank in range(3)), "-o", "merged.xml")
        self.assert_exact("merged.xml", ranks, 0, seconds(5))
        self.nestlog("recover", "spool", "-o", "recovered.xml")
        self.assert_exact("recovered.xml", ranks, 0, seconds(5))

    def test_selections_keep_what_each_part_caused(self):
        ranks = random_calls(4, 0, seconds(5))
        caused = waiting_of(ranks, 0, seconds(5))[0]
        self.record(play_calls(started(), ranks, seconds(5)).mpi_finalize(), 3)
        in_a = sum(caused[rank, "a"] for rank in range(3))
        self.assert_row(self.csv_of("run.xml", "--rank", 1)["a"], wait_caused_ns=caused[1, "a"])
        self.assert_row(self.csv_of("run.xml", "--subtree", "a")[""], wait_caused_ns=in_a)
        self.assert_row(self.csv_of("run.xml", "--depth", 0)["other"],
                        wait_caused_ns=sum(ns for (_, path), ns in caused.items() if path))

    def test_ranks_that_are_not_kept_count_all_the_same(self):
        ranks = random_calls(5, 0, seconds(5))
        self.record(play_calls(started(), ranks, seconds(5)).mpi_finalize(), 3, NESTLOG_DETAIL="none")
        self.assert_row(self.csv_of("run.xml")[""], wait_caused_ns=sum(waiting_of(ranks, 0, seconds(5))[0].values()))

    def test_what_is_not_known_is_empty_and_explained(self):
        script = alone().call("MPI_Recv", 0, seconds(1), "mpi").finalize()
        self.record(script, NESTLOG_TIMELINE=" Off ")
        self.assert_row(self.csv_of("run.xml")[""], wait_caused_ns="")
        self.assertIn("It has no timeline", self.nestlog("show", "run.xml", "--waiting"))
        self.record(alone().call("a", 0, seconds(1)).finalize())
        self.assert_row(self.csv_of("run.xml")[""], wait_caused_ns="")
        self.assertIn("No MPI calls were recorded", self.nestlog("show", "run.xml", "--waiting"))

    def test_runs_that_no_init_aligned_lose_their_timeline_in_a_merge(self):
        for name in "a.xml", "b.xml":
            self.record(Script().real_clock().init("null").nap(0.01).finalize(), name=name)
            self.assertIsNotNone(self.xml(name).find("run/timeline"))
        self.nestlog("merge", "a.xml", "b.xml", "--renumber", "-o", "run.xml")
        self.assertEqual([self.xml().find(part) for part in ("run/timeline", "nodes/node/moments")], [None, None])
        self.assertEqual(self.xml().find("run/cores").get("count"), "2")

    def test_ranks_whose_system_clocks_are_hours_apart_share_their_moments(self):
        self.run_built("tests/offset_clocks", ranks=3)
        timeline = self.xml().find("run/timeline")
        self.assertLess(int(timeline.get("interval")) * (int(timeline.get("first")) + 1024), seconds(3600))
        self.assertEqual(max(map(int, timeline.get("working").split())), 3)

    def test_the_terminal_shows_who_worked_when_and_who_waited(self):
        quarter = 2**28
        script = started()
        script.on(0).call("solve", 0, 3 * quarter).call("MPI_Wait", 3 * quarter, 4 * quarter, "mpi")
        script.on(1).call("read", 0, quarter).call("MPI_Wait", quarter, 4 * quarter, "mpi")
        self.record(script.mpi_finalize(), 2)
        lines = self.nestlog("show", "run.xml", "--timeline", env={"COLUMNS": "45"}).split("\n")
        self.assertEqual([line for line in lines if line.startswith(("since", "at work", "rank ", "A  ", "B  "))], [
            "since init   |0 s            |537 ms",
            "at work      " + "#" * 8 + "5" * 16 + "0" * 8,
            "rank 0       " + "A" * 24 + "." * 8,
            "rank 1       " + "B" * 8 + "." * 24,
            "A  solve", "B  read"])
        parts = self.nestlog("show", "run.xml", "--waiting").split("\n\n")[1:]
        self.assertEqual([table(part, part.split()[0]) for part in parts], [
            [["waiting", "537 ms", "50.0%"], ["  while other ranks work", "268 ms", "25.0%"],
             ["  while none does (transfer)", "268 ms", "25.0%"]],
            [["solve", "268 ms", "25.0%"]],
            [["rank 0", "268 ms", "25.0%", "268 ms"], ["rank 1", "0", "0.0%", "805 ms"]],
            [["MPI_Wait", "537 ms", "50.0%", "268 ms"]]])


class Steps(CommandCase):
    def steps(self, script, ranks=None, **settings):
        rows = parse_csv(self.nestlog("convert", self.record(script, ranks, **settings), "-o", "steps-csv:-"))
        self.assert_valid()
        return [(row["path"].partition("/")[2], *map(int, list(row.values())[1:-2])) for row in rows]

    def within(self):
        return {child.get("name"): [int(ns) for ns in child.get("values").split()]
                for child in self.xml().iter("within")}

    def test_bins_widen_and_ranks_with_fewer_steps_join_in(self):
        times = [[1000 + (step * 7919 + rank * 31) % 500 * 4 for step in range(count)]
                 for rank, count in enumerate([1301, 300])]
        script = started().begin("loop")
        for rank, own in enumerate(times):
            now = 0
            for ns in own:
                script.on(rank).iteration().call("solve", now, now + ns // 4).at(now + ns)
                now += ns
        expected, in_solve = [], []
        for first in range(0, 1301, 4):
            held = [(ns, -step, -rank) for rank, own in enumerate(times)
                    for step, ns in enumerate(own[first:first + 4], first)]
            total, (longest, step, rank) = sum(each[0] for each in held), max(held)
            expected.append(("loop", first, min(first + 3, 1300), (total + len(held) // 2) // len(held), longest, -step,
                             -rank))
            in_solve.append(total // 4)
        self.assertEqual(self.steps(script.end("loop").mpi_finalize(), 2), expected)
        self.assertEqual(self.within(), {"solve": in_solve})

    def test_only_outermost_loops_have_steps_and_their_count_goes_on_from_call_to_call(self):
        script = alone()
        for start in 0, 100:
            script.at(start).begin("outer").call("setup", start, start + 10).iteration().begin("inner").iteration()
            script.at(start + 30 + start // 10).end("inner").end("outer")
        self.assertEqual(self.steps(script.finalize()), [("outer", 0, 0, 20, 20, 0, 0), ("outer", 1, 1, 30, 30, 1, 0)])
        self.assertEqual(self.within(), {"inner": [20, 30]})

    def test_the_calls_of_one_event_are_steps(self):
        for name, settings in ("TSStep", {}), ("advance", {"NESTLOG_STEP": " Advance "}):
            script = alone().begin("run")
            for step in range(3):
                script.at(100 * step).begin(name).iteration().call("rhs", 100 * step, 100 * step + 5).iteration()
                script.at(100 * step + 10 + step).end(name)
            self.assertEqual(self.steps(script.end("run").finalize(), **settings),
                             [(f"run/{name}", step, step, 10 + step, 10 + step, step, 0) for step in range(3)])
            self.assertEqual(self.within(), {"rhs": [5, 5, 5]})

    def test_a_step_under_way_gives_its_time_to_the_call_that_is_open(self):
        script = started().begin("run").iteration().call("halo", 0, 10).iteration().call("halo", 10, 15)
        script.on(0).begin("halo").begin("MPI_Recv", "mpi")
        script.on(1).at(20).begin("MPI_Barrier", "mpi")
        self.assertEqual(self.steps(script.at(100).mpi_finalize(), 2),
                         [("run", 0, 0, 10, 10, 0, 0), ("run", 1, 1, 90, 90, 1, 0)])
        self.assertEqual(self.within(), {"halo": [20, 95], "MPI_Barrier": [0, 80]})

    def test_a_name_that_matches_nothing_is_reported(self):
        warning = '"advance" in NESTLOG_STEP matched no event or stage that the main thread began'
        script = started().call("advance all", 0, 5)
        script.on(thread=1).call("advance", 0, 5)
        self.assertEqual(said(self.play(script.mpi_finalize(), 2, NESTLOG_STEP="advance")), [warning])
        self.assert_valid()
        self.assertEqual([each.get("text") for each in self.xml().findall("page/warning")], [warning])
        for flags in [], ["--rank", 1]:
            self.assertEqual(self.nestlog("show", "run.xml", "--steps", *flags).split("\n\n")[1:],
                             ["It has no steps, since NESTLOG_STEP matched no event.", f"Warnings\n{warning}\n"])

    def test_a_name_need_match_on_only_one_rank(self):
        script = started()
        script.on(1).call("advance", 0, 5)
        self.assertEqual(said(self.play(script.mpi_finalize(), 2, NESTLOG_STEP="advance")), [])

    def test_a_reset_starts_them_again_from_the_step_under_way(self):
        script = alone().iteration().call("old", 0, 50).iteration().at(70).reset().call("new", 70, 75)
        script.at(80).iteration()
        self.assertEqual(self.steps(script.at(83).finalize()), [("", 0, 0, 10, 10, 0, 0), ("", 1, 1, 3, 3, 1, 0)])
        self.assertEqual(self.within(), {"new": [5, 0]})

    def test_the_first_eight_loops_have_them_and_the_first_sixteen_children(self):
        script = alone()
        for loop in range(9):
            script.begin(f"loop{loop}").iteration()
            for child in range(17):
                script.begin(f"child{child}").end(f"child{child}")
            script.end(f"loop{loop}")
        self.assertEqual([row[0] for row in self.steps(script.finalize())], [f"loop{loop}" for loop in range(8)])
        self.assertEqual(set(self.within()), {f"child{child}" for child in range(16)})

    def test_the_terminal_shows_them_with_their_spikes(self):
        script, now = alone().begin("loop"), 0
        for step in range(40):
            script.iteration().call("solve", now, now + (50 if step == 3 else 2) * MS)
            now += (51 if step == 3 else 3) * MS
            script.at(now)
        text = self.nestlog("show", self.record(script.end("loop").finalize()), "--steps")
        self.assertEqual(table(text, "steps")[:2], [["0-1", "3.00 ms", "3.00 ms", "0", "0", "2.00 ms"],
                                                    ["2-3", "27.0 ms", "51.0 ms", "3", "0", "26.0 ms"]])
        self.assertIn("the steps around them: 3\n", text)

import random

from command.cases import CommandCase, seconds, solver
from support.harness import alone, parse_csv, started


class Merge(CommandCase):
    def test_gives_what_the_reduction_gave_in_any_order(self):
        chance, script = random.Random(4), started()
        for rank in range(7):
            own, now = script.on(rank).begin("top"), 0
            for name in chance.choices("abcde", k=6):
                own.iteration().at(now).begin(name).add("work", chance.random())
                now += chance.randrange(1, seconds(1))
                own.at(now).end(name)
            own.end("top")
        self.record(script.view("self", "part%r.xml").view("world", "whole.xml").mpi_finalize(), 7, "none")
        self.nestlog("merge", *(f"part{rank}.xml" for rank in chance.sample(range(7), 7)), "-o", "merged.xml")
        self.assertEqual(self.read_steady("merged.xml"), self.read_steady("whole.xml"))

    def test_the_same_rank_twice_is_an_error(self):
        self.record(solver(), 2, "whole.xml")
        self.record(started().view("self", "part%r.xml").mpi_finalize(), 3, "none")
        self.assertEqual(self.refusal("merge", "part2.xml", "part1.xml", "whole.xml", "-o", "merged.xml"),
                         "whole.xml and part1.xml both hold rank 1; --renumber makes them different ranks")

    def test_renumbers_in_the_order_of_the_files(self):
        self.record(solver(), 2, "two.xml")
        self.record(alone().begin("solve").call("sweep", 0, seconds(8)).end("solve").finalize(), name="one.xml")
        self.nestlog("merge", "two.xml", "one.xml", "two.xml", "--renumber", "-o", "run.csv,ranks-csv:ranks.csv")
        self.assert_row(self.paths()["solve/sweep"], ranks=5, time_max_ns=seconds(8), time_max_rank=2, time_min_rank=0)
        self.assert_row(self.paths()["setup"], ranks=4, time_min_ns=0, time_min_rank=2)
        self.assertEqual([(row["rank"], row["time_ns"][0]) for row in parse_csv(self.read("ranks.csv"))
                          if row["path"].endswith("sweep")], list(zip("01234", "46846")))

    def test_keeps_64_ranks_and_those_that_stand_out_unless_asked_for_all(self):
        """The 64 are the even ones. All take as long, so only their time outside MPI tells them apart."""
        def rank_that_works(ns):
            script = alone().begin("a").add("cells", ns).at(ns).end("a").call("wait", ns, 9, "mpi")
            return self.record(script.finalize(), name=f"{ns}.xml")

        usual, most, more, less = map(rank_that_works, [5, 9, 7, 1])
        work = {101: 9, 37: 7, 75: 7, 125: 7, 9: 7, 11: 1, 63: 1}
        files = [{9: most, 7: more, 1: less}.get(work.get(rank), usual) for rank in range(127)]
        standouts = [101, 9, 37, 75, 11, 63]
        for options, ranks in ([], sorted([*range(0, 127, 2), *standouts])), (["--all-detail"], range(127)):
            self.nestlog("merge", *files, "--renumber", "-o", "run.xml", *options)
            rows = parse_csv(self.nestlog("convert", "run.xml", "-o", "ranks-csv:-"))
            self.assertEqual([(int(row["rank"]), int(row["cells"])) for row in rows if row["path"] == "Main Stage/a"],
                             [(rank, work.get(rank, 5)) for rank in ranks])

    def test_more_paths_than_it_holds_at_once(self):
        self.write("a.folded", "".join(f"n{i // 300};m{i % 300} 3\n" for i in range(60000)))
        self.write("b.folded", "n7;m7 5\n")
        self.nestlog("merge", *["a.folded"] * 4, "-", "b.folded", "--renumber", "-o", "run.csv", stdin=b"n7;m7 1\n")
        self.assert_row(self.paths()["n7/m7"], time_mean_ns=3000)

    def test_different_roots_are_an_error(self):
        self.record(solver(), 2)
        self.nestlog("convert", "run.xml", "--subtree", "solve", "-o", "solve.xml")
        self.assertEqual(self.refusal("merge", "run.xml", "solve.xml", "--renumber", "-o", "merged.xml"),
                         "run.xml and solve.xml have different roots")

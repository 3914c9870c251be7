"""Ranks that differ, and what the collective calls promise."""
from support.harness import BUILD, MEMORY, NESTING, SECOND, Case, parse_csv, parse_folded, printed, said, started


class DifferentRanks(Case):
    def test_paths_are_matched_by_name_whatever_was_registered(self):
        script = started()
        script.on(1).call("a", 0, 1).call("b", 1, 2)
        script.on(2).register("c").register("b").register("a").call("b", 0, 1).call("c", 1, 2)
        self.play(script.mpi_finalize(), 3)
        self.assertEqual(self.column("ranks"), {"": 3, "a": 1, "b": 2, "c": 1})

    def test_self_time_is_worked_out_before_merging(self):
        script = started().begin("step")
        script.on(0).call("wall", 0, 8 * SECOND)
        script.on(1).call("inlet", 0, 8 * SECOND)
        self.play(script.at(10 * SECOND).end("step").mpi_finalize(), 2, "run.csv,run.folded")
        self.assert_row(self.paths()["step"], self_mean_ns=2 * SECOND)
        self.assertEqual(parse_folded(self.read("run.folded")), {
            "Main Stage;step": 2000000, "Main Stage;step;wall": 4000000, "Main Stage;step;inlet": 4000000})

    def test_the_order_of_registration_changes_no_byte(self):
        reports = []
        for names in "abc", "cba":
            script = started()
            for name in names:
                script.register(name).add(name, 0)
            script.call("a", 0, 5).begin("c").add("b", 2).call("b", 5, 7).end("c").mpi_finalize()
            self.play(script, 2, "run.csv,run.folded,ranks-csv:ranks.csv")
            reports.append([self.read(name) for name in self.files()])
        self.assertEqual(*reports)

    def test_a_set_of_ranks_is_stored_as_ranges(self):
        script = started()
        for rank in 0, 2, 4, 6:
            script.on(rank).call("even", 0, 1)
        self.play(script.mpi_finalize(), 7)
        self.assertEqual(self.xml().find("nodes/node[@name='even']").get("ranks"), "0-6:2")

    def test_a_paused_rank_still_joins(self):
        script = started()
        script.on(1).pause()
        self.play(script.call("a", 0, 1).mpi_finalize(), 2)
        self.assertEqual(self.column("ranks"), {"": 2, "a": 1})

    def test_metadata_keeps_each_ranks_value(self):
        script = started().metadata("device", "cpu")
        script.on(1).metadata("device", "gpu")
        self.play(script.mpi_finalize(), 3)
        facts = self.xml().findall("run/fact[@name='device']")
        self.assertEqual({fact.get("value"): fact.get("ranks") for fact in facts}, {"cpu": "0,2", "gpu": "1"})

    def test_a_mistake_is_printed_once_with_its_count_and_ranks(self):
        script = started()
        for rank in 1, 2:
            script.on(rank).begin("A").begin("B").end("A").end("B")
        result = self.play(script.call("C", 10, 17).view("world").mpi_finalize(), 3)
        self.assertEqual(said(result), ['"A" ended while "B" was still open (2 times, ranks 1-2); '
                                        'the inner one was closed with it'])
        self.assertEqual(printed(result), [f"{rank} end {NESTING}" for rank in (1, 1, 2, 2)])
        self.assert_row(self.paths()["C"], calls=3, time_min_ns=7, time_max_ns=7)
        self.assertEqual(self.xml().find("run/fact[@name='A']").get("count"), "2")


class Collectives(Case):
    def test_views_inside_an_event_neither_divide_nor_double_it(self):
        script = started().begin("solve").at(10).view("world", "first.csv").at(30).view("world", "second.csv")
        self.play(script.at(70).end("solve").mpi_finalize(), 2)
        for name, time in ("first.csv", 10), ("second.csv", 30), ("run.csv", 70):
            self.assert_row(self.paths(name)["solve"], calls=2, time_mean_ns=time)

    def test_a_view_marks_the_ranks_on_which_an_event_is_open(self):
        script = started().begin("solve")
        script.on(0).end("solve")
        self.play(script.view("world", "view.xml").mpi_finalize(), 3, "none")
        self.assertEqual(self.xml("view.xml").find("nodes/node[@name='solve']").get("open"), "1-2")

    def test_a_view_on_some_ranks_keeps_their_world_numbers(self):
        script = started()
        for rank in 1, 2:
            script.on(rank).call("a", 0, rank).view("1-2", "part.csv,part.xml")
        self.play(script.mpi_finalize(), 3, "none")
        self.assertEqual(self.xml("part.xml").find("run").get("ranks"), "1-2")
        self.assert_row(self.paths("part.csv")["a"], time_min_rank=1, time_max_rank=2)

    def test_the_order_of_a_communicator_changes_no_byte(self):
        script = started()
        for rank in range(3):
            script.on(rank).call("a", 0, 5).call(f"own {rank}", 5, 6 + rank)
        script.view("world", "world.xml").view("reversed", "reversed.xml")
        self.play(script.mpi_finalize(), 3, "none")
        self.assertEqual(self.read_steady("reversed.xml"), self.read_steady("world.xml"))

    def test_only_the_first_rank_gets_the_reduced_profile(self):
        script = started()
        script.on(0).call("a", 0, 1)
        self.assertEqual(printed(self.play(script.reduce("reversed").mpi_finalize(), 3)), ["2 has 2 nodes"])

    def test_no_message_reaches_the_programs_communicator(self):
        result = self.play(started().eavesdrop().view("world").finalize().barrier().eavesdrop().mpi_finalize(), 3)
        self.assertEqual(result.stdout, "")

    def test_a_sync_is_waiting_and_a_paused_rank_joins_it(self):
        script = started()
        script.on(1).pause()
        self.play(script.sync("world").mpi_finalize(), 2)
        waiting = self.xml().find("nodes/node[@name='waiting']")
        self.assertEqual((waiting.get("category"), waiting.get("ranks")), ("wait", "0"))

    def test_each_rank_has_a_row(self):
        script = started()
        for rank in range(3):
            script.on(rank).call("a", 0, 10 * rank)
        self.play(script.mpi_finalize(), 3, "ranks-csv:run.csv")
        rows = [row for row in parse_csv(self.read("run.csv")) if row["path"] == "Main Stage/a"]
        self.assertEqual([(row["rank"], row["time_ns"]) for row in rows], [("0", "0"), ("1", "10"), ("2", "20")])


class FailedMerge(Case):
    player = BUILD / "tests/play_without_room"

    def fail_on_rank_2(self):
        script = started().call("a", 0, 1)
        script.on(2).setenv("NO_ROOM_TO_MERGE", "yes")
        return script

    def test_every_rank_learns_of_it_and_goes_on(self):
        script = self.fail_on_rank_2().view("world", "view.xml").setenv("NO_ROOM_TO_MERGE", "")
        result = self.play(script.mpi_finalize(), 7, "run.csv")
        self.assertEqual(printed(result), [f"{rank} view {MEMORY}" for rank in range(7)])
        self.assertEqual(self.files(), ["run.csv"])

    def test_at_the_end_the_ranks_meet_on_disk(self):
        self.play(self.fail_on_rank_2().mpi_finalize(), 7)
        if self.files() == ["run.spool"]:  # rank 2 was the last, and so the one to join them
            self.run_here(BUILD / "bin/nestlog", "convert", "run.spool", "-o", "run.csv")
        self.assertEqual(self.column("ranks"), {"": 7, "a": 7})

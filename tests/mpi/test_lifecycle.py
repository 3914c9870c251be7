"""Who writes the report, and when. Each report is also sent to stdout, where a second one would show."""
from support.harness import NESTLOG, STATE, Case, Script, alone, printed, said, started


class Lifecycle(Case):
    def reports(self, script, ranks=None):
        """The path and number of ranks of each row of each report."""
        self.result = self.play(script, ranks, "csv:-")
        rows = [line.split(",") for line in self.result.stdout.splitlines() if line.startswith("Main Stage")]
        return sorted((row[0].partition("/")[2], int(row[4])) for row in rows)


class Start(Lifecycle):
    def test_an_event_before_mpi_init_is_in_the_report(self):
        script = Script().call("parse", 0, 5).mpi_init().init("world").mpi_finalize()
        self.assertEqual(self.reports(script, 2), [("", 2), ("parse", 2)])

    def test_a_program_without_mpi_gets_a_report(self):
        self.assertEqual(self.reports(alone().call("work", 0, 5).finalize()), [("", 1), ("work", 1)])

    def test_the_root_opens_at_the_first_begin_or_else_at_init(self):
        for script, time in (Script().call("early", 10, 20), 90), (Script().at(10).register("early"), 70):
            self.play(script.at(30).init("null").at(100).finalize())
            self.assert_row(self.paths()[""], time_mean_ns=time)

    def test_a_communicator_before_mpi_init_is_an_error_but_the_run_is_kept(self):
        self.assertEqual(self.reports(Script().init("world").call("work", 0, 5).finalize()), [("", 1), ("work", 1)])
        self.assertIn(f"0 init {STATE}", printed(self.result))
        self.assertEqual(said(self.result), [
            "nestlog_init: a communicator was given before MPI_Init; without MPI, pass MPI_COMM_NULL"])

    def test_a_communicator_after_mpi_finalize_is_an_error(self):
        result = self.play(started().mpi_finalize().view("world").print_error(), 1)
        self.assertEqual(printed(result), ["0 a communicator was given after MPI_Finalize", f"0 view {STATE}"])

    def test_the_report_says_what_ran_where(self):
        self.play(started().mpi_finalize(), 2)
        facts = {fact.get("kind"): fact for fact in self.xml().findall("run/fact")}
        self.assertEqual({kind: fact.get("ranks") for kind, fact in facts.items()},
                         dict.fromkeys(["program", "user", "mpi", "host", "cpus", "omp-threads"], "0-1"))
        self.assertEqual(facts["program"].get("name"), "play")


class End(Lifecycle):
    def test_mpi_finalize_writes_the_report(self):
        for ranks in 1, 2, 3, 7:
            self.assertEqual(self.reports(started().mpi_finalize(), ranks), [("", ranks)])

    def test_mpi_finalize_writes_no_second_report(self):
        self.assertEqual(self.reports(started().finalize().call("late", 0, 1).mpi_finalize(), 2), [("", 2)])

    def test_a_finalize_after_mpi_finalize_does_nothing(self):
        result = self.play(started().init("world").mpi_finalize().finalize().finalize().finalize(), 2, "run.xml")
        self.assertEqual((result.stdout, result.stderr, self.files()), ("", "", ["run.xml"]))

    def test_mpi_finalize_reports_on_mpi_comm_self_too(self):
        self.assertEqual(self.reports(Script().mpi_init().init("self").mpi_finalize(), 1), [("", 1)])

    def test_a_finalize_without_an_init_is_an_error(self):
        self.assertEqual(printed(self.play(alone().finalize().finalize())), [f"0 finalize {STATE}"])

    def test_a_new_init_after_the_end_reports_the_whole_run_again(self):
        script = started().call("a", 0, 1).finalize().init("world").call("b", 1, 2).mpi_finalize()
        self.assertEqual(self.reports(script, 2), [("", 2), ("", 2), ("a", 2), ("a", 2), ("b", 2)])

    def test_exit_writes_the_report_of_a_program_without_mpi(self):
        self.assertEqual(self.reports(alone().call("work", 0, 5)), [("", 1), ("work", 1)])

    def test_an_exit_from_inside_a_call_as_by_a_signal_handler_still_reports(self):
        script = alone().begin("work").exit_in_clock().reset()  # which reads the clock under the lock
        self.assertEqual(self.reports(script), [("", 1), ("work", 1)])

    def test_an_event_that_is_open_at_the_end_counts_and_is_named(self):
        result = self.play(alone().begin("solve").at(10).finalize())
        self.assert_row(self.paths()["solve"], calls=1, time_mean_ns=10)
        self.assertEqual(said(result), [
            '"solve" was still open (rank 0); an open call counts up to the time of the report'])

    def test_a_forked_child_records_and_writes_nothing(self):
        self.assertEqual(self.reports(alone().fork().call("work", 0, 5).finalize()), [("", 1), ("work", 1)])
        self.assertEqual((self.files(), self.result.stderr), ([], ""))


class WithoutTheCollective(Case):
    def exit_beside_a_rank_that_waits(self, outputs):
        script = started().call("work", 0, 5)
        script.on(0).barrier()
        return self.play(script, 2, outputs, status=None)

    def test_an_exit_without_mpi_finalize_leaves_the_ranks_recording(self):
        result = self.exit_beside_a_rank_that_waits("-,first.folded,second.xml")
        self.assertEqual(self.files(), ["first.spool"])
        self.assertEqual(said(result), [
            "the program ended without a collective finalize, so ranks leave their recordings in "
            f"{self.folder.resolve()}/first.spool; if no report follows, nestlog show reads that folder"])
        self.run_here(NESTLOG, "convert", "first.spool", "-o", "run.xml,run.csv")
        self.assert_valid()
        self.assertEqual(self.xml().find("run/fact[@kind='first-failure']").get("ranks"), "1")
        self.assertEqual(self.column("time_max_ns")["work"], 5)

    def test_the_stem_is_nestlog_if_no_output_is_a_file(self):
        self.exit_beside_a_rank_that_waits(None)
        self.assertEqual(self.files(), ["nestlog.spool"])

    def test_none_means_no_such_folder_either(self):
        self.exit_beside_a_rank_that_waits("none")
        self.assertEqual(self.files(), [])

    def test_the_only_rank_needs_no_folder(self):
        self.play(started().call("work", 0, 5), 1, "run.csv", status=None)
        self.assertEqual((self.files(), self.column("time_mean_ns")["work"]), (["run.csv"], 5))

    def test_ranks_that_gave_no_communicator_share_one_report(self):
        self.play(alone().mpi_init().mpi_finalize().finalize(), 2, "run.xml")
        self.assertEqual((self.files(), self.xml().find("run").get("ranks")), (["run.xml"], "0-1"))


class WithoutInit(Case):
    def test_nothing_is_written_or_said(self):
        result = self.play(Script().call("work", 0, 5), outputs=None)
        self.assertEqual((result.stdout, result.stderr, self.files()), ("", "", []))

    def test_there_is_one_hint_if_outputs_were_asked_for(self):
        result = self.play(Script().mpi_init().call("work", 0, 5).mpi_finalize(), 3)
        self.assertEqual(said(result), [
            "NESTLOG_OUTPUT is set, but the program never called nestlog_init, so nothing was written"])
        self.assertEqual(self.files(), [])

    def test_a_view_works_and_needs_no_hint(self):
        result = self.play(Script().mpi_init().call("work", 0, 5).view("world").mpi_finalize(), 2)
        self.assertEqual((self.column("ranks"), said(result)), ({"": 2, "work": 2}, []))


class SeveralInits(Lifecycle):
    def test_an_application_takes_over_from_a_library_on_half_of_the_ranks(self):
        script = Script().mpi_init()
        for rank in 0, 1:
            script.on(rank).init("0-1").call("library", 0, 1)
        script.init("world").call("application", 1, 2).finalize()
        for rank in 0, 1:
            script.on(rank).finalize()
        self.assertEqual(self.reports(script.mpi_finalize(), 4), [("", 4), ("application", 4), ("library", 2)])

    def test_mpi_finalize_drains_them_all(self):
        script = Script().mpi_init()
        for rank in 1, 2:
            script.on(rank).init("1-2")
        self.assertEqual(self.reports(script.init("world").mpi_finalize(), 3), [("", 3)])

    def test_a_library_inside_an_application_writes_nothing(self):
        script = started()
        script.on(1).init("self").finalize()
        script.init("world").finalize().call("afterwards", 0, 1).finalize()
        self.assertEqual(self.reports(script.mpi_finalize(), 2), [("", 2), ("afterwards", 2)])

    def test_a_communicator_takes_over_from_none(self):
        self.assertEqual(self.reports(alone().mpi_init().init("world").mpi_finalize().finalize(), 2), [("", 2)])

    def test_an_overlapping_communicator_does_not_take_over(self):
        script = Script().mpi_init()
        for rank in 0, 1:
            script.on(rank).init("0-1")
        for rank in 1, 2, 3:
            script.on(rank).init("1-3")
        self.play(script.mpi_finalize(), 4, "run.xml")
        self.run_here(NESTLOG, "convert", "run.spool", "-o", "rest.xml")
        self.assertEqual([self.xml(name).find("run").get("ranks") for name in ("run.xml", "rest.xml")], ["0-1", "2-3"])

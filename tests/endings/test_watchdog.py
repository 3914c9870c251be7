"""Jobs that stand still, and jobs that only seem to."""
from endings import cases
from endings.cases import PROGRAMS, RUN
from support.harness import NESTLOG, said, started

STATUS = 124
ENDS = "no rank has made progress for 1.00 s, so the watchdog ends the job"


class Watchdog(cases.Case):
    def watched(self, *arguments, time="1s", flags=(), ranks=2):
        command = [*RUN, "--watchdog", time, *flags, PROGRAMS / "stillness", *arguments]
        return self.finish(self.start(*command, ranks=ranks))

    def test_a_deadlock_is_explained_and_ended(self):
        result = self.watched("deadlock", time="2s", ranks=3)
        self.assertIn(result.returncode, self.statuses_like(STATUS))
        self.assertLessEqual({
            "rank 0 waits in MPI_Recv for rank 1 (tag 7), which waits in MPI_Ssend for rank 0 (tag 8): a deadlock",
            f"the recordings are in {self.folder.resolve()}/run.spool; nestlog show reads that folder"
        }, set(said(result)))
        self.assertRegex(self.head(), "^The run was cut short by the watchdog after ")
        self.assertNotIn("fewer or smaller calls", self.show().stdout)
        self.assertEqual(self.show("run.xml").stdout, self.show().stdout)
        self.assertEqual(self.calls_by_rank("MPI_Barrier"), {0: 1, 1: 1, 2: 1})

    def test_a_rank_that_sleeps_or_only_polls_stands_still(self):
        for scene, flags in ("sleep", ["--per-rank"]), ("poll", ["--stacks"]), ("sleepy_poll", ["--spool", "spool"]):
            result = self.watched(scene, flags=flags)
            self.assertIn(result.returncode, self.statuses_like(STATUS), scene)
            self.assertIn(ENDS, said(result))
            self.assertIn("rank 0 waits in MPI_Recv for rank 1 (tag 7)", result.stderr)
            self.assertNotIn("\nFindings\n", self.show("run.xml").stdout, scene)

    def test_work_of_any_kind_on_one_rank_keeps_the_job_alive(self):
        for scene in "compute", "compute_and_poll", "bursts", "trickle", "worker", "write", "child":
            result = self.watched(scene, 2.5)
            self.assertEqual((result.returncode, said(result), self.files()), (0, [], ["run.xml"]), scene)

    def test_the_time_needs_a_unit(self):
        for time in "10", "10ms", "soon":
            self.assertEqual(said(self.run_here(NESTLOG, "run", "--watchdog", time, "true", status=2)), [
                f'--watchdog needs a time of 1s or more, such as 90s, 10m or 2h, not "{time}"'])
        for time in " 10 MIN ", "1.5h", "off":
            self.assertEqual(said(self.play(started().mpi_finalize(), 1, NESTLOG_WATCHDOG=time)), [])

"""Jobs in C and Fortran that end early, under this build's MPI."""
import signal

from endings import cases
from endings.cases import PROGRAMS, RUN
from support.harness import said

MARKED = {"NESTLOG_OUTPUT": "run.xml"}


class InC(cases.Language, cases.Case):
    def command(self):
        return [PROGRAMS / "ending"]

    def test_abort(self):
        self.check_failure("abort", "rank 1 got SIGABRT", "SIGABRT after .*; rank 1 crashed first.")

    def test_a_stack_that_overflows(self):
        self.check_failure("overflow", "rank 1 got SIGSEGV", "SIGSEGV after .*; rank 1 crashed first.")

    def test_a_crash_on_a_worker(self):
        self.check_failure("crash_on_worker", "rank 1 got SIGSEGV", ".*; rank 1 crashed first, on a worker thread.")

    def test_an_exit_without_exit_handlers(self):
        self.check_failure("exit_at_once", "the program ended without a collective finalize",
                           ".*; rank 1 exited first.")

    def test_ctrl_c(self):
        process = self.start_until_ready(*RUN, *self.command(), "hang", ranks=3)
        process.send_signal(signal.SIGINT)
        self.finish(process)
        self.assertEqual(self.calls_by_rank("MPI_Allreduce"), {0: 5, 1: 5, 2: 5})

    def test_no_rank_dies_before_those_that_wait_for_a_core_have_saved(self):
        process = self.start_until_ready(*RUN, *self.command(), "hang", ranks=6)
        process.terminate()
        self.finish(process)
        self.assertEqual(self.saved_ranks(), list(range(6)))

    def test_ranks_that_do_not_communicate_share_a_set(self):
        process = self.start_until_ready(*RUN, "--per-rank", *self.command(), "hang", ranks=3)
        process.terminate()
        self.finish(process)
        self.assertEqual(self.calls_by_rank("MPI_Allreduce"), {0: 5, 1: 5, 2: 5})

    def test_a_spool_is_told_the_ending_and_no_folder_is_made(self):
        result = self.finish(self.start(*RUN, "--spool", "spool", *self.command(), "crash", 1, ranks=3))
        self.assertEqual((said(result), self.files()), ([], ["spool"]))
        self.assertRegex(self.show("spool").stdout, "^The run was cut short by SIGSEGV .*; rank 1 crashed first.\n")

    def test_no_output_means_no_folder(self):
        result = self.finish(self.start(*RUN[:-1], "none", *self.command(), "crash", 1, ranks=3))
        self.assertEqual((said(result), self.files()), ([], []))


class InFortran(cases.Language, cases.Case):
    def command(self):
        return [self.built("tests/endings/ending_in_fortran")]


class WithoutTheAdapter(cases.Case):
    def test_the_path_of_the_rank_that_failed_is_named(self):
        for how, verb in ("crash", "crashed"), ("mpi_abort", "aborted"), ("mpi_error", "failed"), ("exit", "exited"):
            self.finish(self.start(PROGRAMS / "ending_marked", how, 2, ranks=3, env=MARKED))
            self.assertRegex(self.head(), f"; rank 2 {verb} first, in solve/assemble.$")

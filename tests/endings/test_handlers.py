"""What is left of a process that handles a signal itself. The matrix checks that its handling is not changed."""
import signal

from endings import cases
from endings.cases import PROGRAMS, RUN
from support.harness import said


class Handlers(cases.Case):
    def scene(self, name):
        return self.finish(self.start(*RUN, PROGRAMS / "handlers", name))

    def test_a_program_that_goes_on_to_finalize_gets_a_report_and_no_folder(self):
        for name in "late", "ignore", "children":
            result = self.scene(name)
            self.assertEqual((result.returncode, said(result), self.files()), (0, [], ["run.xml"]), name)

    def test_faults_that_the_program_mends_leave_no_folder(self):
        self.assertEqual((self.scene("recover").returncode, self.files()), (0, ["run.xml"]))

    def test_a_handler_that_ends_the_process_is_put_down_to_the_signal(self):
        for name, status in ("raise_again", -signal.SIGTERM), ("exit_at_once", 15), ("exit", 15):
            result = self.scene(name)
            self.assertEqual((result.returncode, self.files()), (status, ["run.spool"]))
            self.assert_says_where(result, "rank 0 got SIGTERM")
            self.assertRegex(self.head(), r"^The run was cut short by SIGTERM after [\d.]+ .?s.$")

    def test_a_failure_after_the_handler_has_returned_is_news(self):
        self.scene("abort_later")
        self.assertRegex(self.head(), "^The run was cut short by SIGABRT after .*; rank 0 crashed first.$")

    def test_an_exit_after_the_handler_has_returned_gives_the_report(self):
        self.assertEqual((said(self.scene("blocked")), self.files()), ([], ["run.xml"]))

    def test_our_signal_stack_has_room_for_the_programs_handlers_and_rescues_none(self):
        result = self.scene("signal_stack")
        self.assertEqual((result.returncode, result.stdout), (-signal.SIGSEGV, "handled\n"))

    def test_a_shell_that_did_some_work_of_its_own_leaves_no_folder(self):
        script = f'i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done; "{PROGRAMS}/handlers" late; true'
        self.assertEqual((said(self.finish(self.start(*RUN, "--stacks", "sh", "-c", script))), self.files()),
                         ([], ["run.xml"]))

    def test_a_program_that_is_killed_before_it_has_wound_down_has_the_save_from_the_signal(self):
        self.assertEqual(self.scene("killed").returncode, -signal.SIGKILL)
        self.assertRegex(self.head(), "^The run was cut short, or is still running; it was last saved after .*, "
                                      "when the program handled SIGTERM.$")
        self.assertEqual(self.calls_by_rank("MPI_Barrier"), {0: 1})

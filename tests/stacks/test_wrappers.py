"""Commands that only start the program, and programs that leave little room."""
import os
import shutil
import unittest

from adapters.profiled import PROGRAMS as ADAPTERS
from stacks import sampled
from stacks.sampled import PROGRAMS
from support.harness import BUILD, MPIEXEC, NESTLOG, said

WRAPPERS = ["timeout", "60"], ["nice"], ["stdbuf", "-oL"], ["env", "timeout", "60", "nice", "timeout", "60"]
OUTPUTS = ["ranks.csv", "run.csv", "run.xml"]


@unittest.skipIf("NESTLOG_EMULATED" in os.environ, "this machine is so slow that starting a command counts as work")
class Wrappers(sampled.Case):
    def assert_only_the_programs_files(self, result, path):
        self.assertEqual((said(result), self.files(), os.listdir(self.folder / "spool")), ([], [*OUTPUTS, "spool"], []))
        self.assertIn(path, self.paths())
        shutil.rmtree(self.folder / "spool")

    def test_before_an_mpi_program(self):
        for wrapper in WRAPPERS:
            result = self.sample(*wrapper, ADAPTERS / "first_call", "dup", flags=["--spool", "spool"], ranks=2)
            self.assert_only_the_programs_files(result, "main/MPI_Comm_dup")

    def test_before_the_launcher(self):
        result = self.sample(MPIEXEC, "-n", "2", ADAPTERS / "first_call", "dup", flags=["--spool", "spool"])
        self.assert_only_the_programs_files(result, "main/MPI_Comm_dup")

    def test_before_a_program_without_mpi(self):
        result = self.sample(*WRAPPERS[-1], PROGRAMS / "serial", flags=["--spool", "spool"])
        self.assert_only_the_programs_files(result, "main/heavy")

    def test_a_script_whose_children_write_nothing_is_told(self):
        self.assertEqual(said(self.sample("bash", "-c", f"{PROGRAMS}/serial; :")),
                         ["bash wrote no profile: it only started other programs, and they wrote none"])

    def test_a_program_that_has_children_is_no_wrapper(self):
        self.sample("sh", "-c", '"$0"; exec "$1" then true', PROGRAMS / "serial", PROGRAMS / "late_start")
        self.assert_spent("main/work", 0.3)
        self.sample(PROGRAMS / "late_start", "then", f"'{ADAPTERS}/kokkos_protocol' nested")
        self.assertEqual(len(list(self.folder.glob("run*.xml"))), 2)

    def test_a_thread_of_c11_counts_as_work(self):
        self.sample(PROGRAMS / "late_start", "c11")
        self.assert_spent("work", 0.3)

    def test_no_thread_is_started_inside_a_handler_of_the_programs(self):
        self.sample(PROGRAMS / "late_start", "handler", status=1)

    def test_a_process_that_has_done_no_work_has_one_thread(self):
        self.assertEqual(self.sample("grep", "Threads", "/proc/self/status").stdout.split(), ["Threads:", "1"])


class Cramped(sampled.Case):
    def test_the_programs_signal_stack_and_sandbox_make_no_difference(self):
        for scene in "signal_stack", "sandbox", "deep_frames":
            self.assertEqual(self.sample(BUILD / "tests/matrix/cramped", scene, ranks=1).stderr, "")
            self.assert_spent(f"main/{scene}/work", 0.3)

    def test_without_proc_the_program_runs_and_one_line_says_what_is_missing(self):
        hide = "unshare", "-m", "sh", "-c", 'mount -t tmpfs none /proc && exec "$@"', "sh"
        if self.run_here(*hide, "true", status=None).returncode:
            self.skipTest("this machine does not allow mounting")
        result = self.run_here(*hide, NESTLOG, "run", "--stacks", "-o", "run.xml", "/bin/echo", "ran")
        self.assertEqual((result.stdout, said(result)),
                         ("ran\n", ["NESTLOG_STACKS is ignored: /proc/self/mem cannot be read"]))

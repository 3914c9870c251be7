"""Scripts that end early, with Debian's mpi4py and with conda-forge's on Open MPI 5 and MPICH."""
import signal
from pathlib import Path

from endings import cases
from endings.cases import RUN
from python.scripts import PACKAGES
from support.harness import said

SCRIPT = Path(__file__).parent / "ending.py"
IMPORTING = {"PYTHONPATH": str(PACKAGES), "NESTLOG_OUTPUT": "run.xml"}


class OnDebian(cases.Language, cases.Case):
    def setUp(self):
        super().setUp()
        self.built("lib/nestlog/python/nestlog/_native.abi3.so")
        self.python = self.installed("/usr/bin/python3", "python3")

    def command(self):
        return [self.python, "-B", "-m", "mpi4py", SCRIPT]

    def test_an_exception(self):
        self.check_failure("exception", "rank 1 called MPI_Abort", "MPI_Abort after .*; rank 1 aborted first.")

    def test_a_script_that_only_imports_nestlog_before_mpi_is_loaded(self):
        (self.folder / "app.py").write_text("import nestlog\n" + SCRIPT.read_text())
        for how, verb in ("crash", "crashed"), ("mpi_abort", "aborted"), ("mpi_error", "failed"):
            self.finish(self.start(self.python, "-B", "app.py", how, ranks=3, env=IMPORTING))
            self.assertRegex(self.head(), f"; rank 1 {verb} first.$")

    def test_a_library_that_is_loaded_after_init_sees_only_the_programs_actions(self):
        (self.folder / "asks.c").write_text(
            "#include <signal.h>\nint is_default(void) { return signal(SIGTERM, SIG_DFL) == SIG_DFL; }")
        library = self.compile("cc", "asks.c", "-shared", "-fPIC")
        code = f"import ctypes; print(ctypes.CDLL('{library}').is_default())"
        for command in ([self.python, "-c", f"import nestlog; nestlog.init(); {code}"],
                        [*RUN, self.python, "-c", f"from mpi4py import MPI; {code}"]):
            self.assertEqual(self.finish(self.start(*command, env=IMPORTING)).stdout, "1\n")

    def test_ctrl_c_is_a_keyboard_interrupt_and_gives_a_report(self):
        code = "import nestlog\nwith nestlog.event('spin'):\n    print('ready', flush=True)\n    while True: pass"
        process = self.start_until_ready(self.python, "-B", "-c", code, env=IMPORTING)
        process.send_signal(signal.SIGINT)
        result = self.finish(process)
        self.assertEqual((result.returncode, said(result), self.files()), (-signal.SIGINT, [], ["run.xml"]))
        self.assertIn("KeyboardInterrupt", result.stderr)

    def test_a_pool_that_ends_its_workers_leaves_no_folder(self):
        (self.folder / "app.py").write_text(
            "import multiprocessing, nestlog\nwith nestlog.event('start'): pass\nif __name__ == '__main__':\n"
            "    for method in 'fork', 'spawn':\n"
            "        with multiprocessing.get_context(method).Pool(2) as pool: pool.map(abs, range(9))\n")
        result = self.finish(self.start(*RUN, self.python, "-B", "app.py", env=IMPORTING))
        line, = said(result)  # a worker that is spawned runs the mark too
        self.assertEqual(result.returncode, 0)
        self.assertRegex(line, r"^the profiles? of (a worker is|2 workers are) in run\.\d+\.xml")
        self.assertNotIn("run.spool", self.files())


class OnOpenMpi5(OnDebian):
    environment = "openmpi"

    def setUp(self):
        super().setUp()
        self.python, self.mpiexec = (self.conda(self.environment) / "bin" / name for name in ("python", "mpiexec"))


class OnMpich(OnOpenMpi5):
    environment = "mpich"

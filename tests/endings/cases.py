"""What the tests of endings share."""
import contextlib
import os
import signal
import subprocess

from adapters import profiled
from support.harness import BUILD, ENVIRONMENT, MPIEXEC, NESTLOG, TIMEOUT, said

PROGRAMS = BUILD / "tests/endings"
ODD_SYSTEM = str(PROGRAMS / "libodd_system.so")
RUN = [NESTLOG, "run", "-o", "run.xml"]
GRACE = {"OMPI_MCA_odls_base_sigkill_timeout": "1"}  # Open MPI's own default, between SIGTERM and SIGKILL


class Case(profiled.Case):
    mpiexec = MPIEXEC

    def start(self, *command, ranks=None, env=None):
        """Starts a command in a process group of its own, which is killed with the test."""
        words = [str(word) for word in ([self.mpiexec, "-n", ranks] if ranks else []) + list(command)]
        process = subprocess.Popen(words, cwd=self.folder, env={**ENVIRONMENT, **GRACE, **(env or {})}, text=True,
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                   start_new_session=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(self.end, process)
        return process

    @staticmethod
    def end(process):
        if process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)

    def start_until_ready(self, *command, **options):
        process = self.start(*command, **options)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def finish(self, process):
        out, err = process.communicate(timeout=TIMEOUT)
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def show(self, name="run.spool", **options):
        return self.run_here(NESTLOG, "show", name, env={"COLUMNS": "1000"}, **options)

    def head(self):
        return self.show().stdout.splitlines()[0]

    def saved_ranks(self):
        return sorted(int(file.name.split(".")[1][len("rank"):]) for file in self.folder.glob("run.spool/*.spool"))

    def calls_by_rank(self, name):
        """Of the events of this name in the folder."""
        self.run_here(NESTLOG, "convert", "run.spool", "-o", "ranks-csv:ranks.csv")
        return {int(row["rank"]): int(row["calls"]) for row in self.rows() if row["path"].endswith(f"/{name}")}

    def statuses_like(self, status):
        """MPICH's launcher gives that of whichever rank it hears of first, or several of them together."""
        is_mpich = "HYDRA" in self.run_here(self.mpiexec, "--version").stdout
        return range(1, 256) if is_mpich else [status]

    def assert_says_where(self, result, what):
        """Once, and nothing else."""
        line, = said(result)
        self.assertRegex(line, f"^{what}, so ranks leave their recordings in {self.folder.resolve()}/run.spool; "
                               "if no report follows, nestlog show reads that folder$")


class Language:
    """Every ending, on 3 ranks of a program that `command()` gives. Rank 1 is the one that fails."""

    def check_failure(self, how, line, head):
        command = [*self.command(), how, 1]
        plain = self.finish(self.start(*command, ranks=3))
        result = self.finish(self.start(*RUN, *command, ranks=3))
        self.assertNotEqual(plain.returncode, 0)
        self.assertIn(result.returncode, self.statuses_like(plain.returncode))
        self.assert_says_where(result, line)
        self.assertRegex(self.head(), f"^The run was cut short by {head}$")
        self.assertEqual(self.calls_by_rank("MPI_Allreduce")[1], 5)
        self.assertFalse((self.folder / "run.xml").exists())

    def test_a_crash(self):
        self.check_failure("crash", "rank 1 got SIGSEGV", "SIGSEGV after .*; rank 1 crashed first.*")

    def test_mpi_abort(self):
        self.check_failure("mpi_abort", "rank 1 called MPI_Abort", "MPI_Abort after .*; rank 1 aborted first.*")

    def test_a_fatal_mpi_error(self):
        self.check_failure("mpi_error", "rank 1 got a fatal MPI error",
                           "a fatal MPI error after .*; rank 1 failed first, in .*MPI_Send.")

    def test_an_exit(self):
        self.check_failure("exit", "the program ended without a collective finalize",
                           "an exit without a finalize after .*; rank 1 exited first.*")

    def test_sigterm_to_the_launcher(self):
        process = self.start_until_ready(*RUN, *self.command(), "hang", ranks=3)
        process.terminate()
        self.finish(process)
        self.assertRegex(self.head(), r"^The run was cut short by SIGTERM after [\d.]+ m?s.$")
        self.assertEqual(self.calls_by_rank("MPI_Allreduce"), {0: 5, 1: 5, 2: 5})

"""What the tests of the adapters share."""
import os
import re
import shutil
from pathlib import Path

from support import harness

PROGRAMS = harness.BUILD / "tests/adapters"
SOURCES = Path(__file__).parent
MELT_INPUT = Path("/usr/share/lammps/examples/melt/in.melt")
MELT = ["lmp", "-in", MELT_INPUT, "-log", "none"]
FIGURES = ["calls", "mpi/messages_sent", "mpi/bytes_sent", "mpi/bytes_received", "mpi/reductions"]


def figures(row):
    """(calls, messages, bytes sent, bytes received, reductions)"""
    return tuple(int(row.get(column) or 0) for column in FIGURES)


def by_rank(rows, ranks):
    """The main thread's rows of a ranks-csv: for each rank, a dictionary by path."""
    return [harness.by_path(row for row in rows if (row["rank"], row["thread"]) == (str(rank), "0"))
            for rank in range(ranks)]


class Case(harness.Case):
    def profile(self, *command, flags=(), nestlog=harness.NESTLOG, **options):
        """Runs a command under `nestlog run`, into run.csv and ranks.csv."""
        return self.run_here(nestlog, "run", "-o", "run.csv,ranks-csv:ranks.csv", *flags, "--", *command,
                             **options)

    def rows(self, name="ranks.csv"):
        return harness.parse_csv(self.read(name))

    def calls(self):
        return {path: int(row["calls"]) for path, row in self.paths().items() if path}

    def program(self, name, reason):
        """A program that is built only where what it needs was found."""
        if not (PROGRAMS / name).exists():
            self.skipTest(reason)
        return PROGRAMS / name

    def need_stacks(self):
        if "stacks    yes" not in self.run_here(harness.NESTLOG, "doctor").stdout:
            self.skipTest("this build has no stacks")

    def install(self, name):
        """The command of an installed copy that has been moved."""
        self.run_here("cmake", "--install", harness.BUILD, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / name) / "bin/nestlog"

    def installed(self, path, package):
        return Path(path) if Path(path).exists() else self.skipTest(f"needs Debian's {package}")

    def conda(self, name):
        """The prefix of packages that ./dev has installed."""
        prefix = Path(os.environ.get("NESTLOG_CONDA", "/nowhere")) / name
        if not prefix.exists():
            self.skipTest("needs conda-forge's packages, as in the release build of ./dev test all")
        return prefix

    def debian_mpicc(self, family):
        if not shutil.which(f"mpicc.{family}") or not (harness.BUILD / f"lib/nestlog/mpi-{family}.so").exists():
            self.skipTest("needs a build for both of Debian's MPIs, as in ./dev test all")
        return f"mpicc.{family}"

    def compile(self, compiler, source, *flags):
        """Into the test's folder. conda's wrappers would look for a compiler of their own."""
        program = self.folder / Path(source).stem
        self.run_here(compiler, "-w", "-pthread", source, "-o", program, *flags,
                      env={"MPICH_CC": "cc", "OMPI_CC": "cc"})
        return program

    def mpi_of(self, program):
        return Path(re.search(r"\slibmpi(?:ch)?\.so\S* => (\S+)", self.run_here("ldd", program).stdout)[1]).resolve()

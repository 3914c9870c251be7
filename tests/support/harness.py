"""Runs the built programs, each test in a folder of its own. NESTLOG_BUILD names the build tree."""
import csv
import io
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.parse
from pathlib import Path
from xml.etree import ElementTree

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["NESTLOG_BUILD"])
NESTLOG = BUILD / "bin/nestlog"
FLAMEGRAPH = shutil.which("flamegraph.pl") or "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
MPIEXEC = os.environ.get("NESTLOG_MPIEXEC", "mpirun")
SECOND = 10**9
TIMEOUT = 120
SANITIZERS = os.environ.get("NESTLOG_SANITIZERS", "")
PYTHON = BUILD / "tests/sanitized_python" if SANITIZERS else sys.executable  # one that can load this build's libraries
ARGUMENT, NESTING, STATE, LIMIT, MEMORY, FILE = range(1, 7)  # of nestlog_status

ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("NESTLOG", "COLUMNS", "SLURM"))},
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",  # these three keep it off the network, and start it sooner
    "OMPI_MCA_btl": "^tcp,ofi,uct,openib",
    "OMPI_MCA_osc": "^ucx",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMP_NUM_THREADS": "1",
    "ASAN_OPTIONS": "detect_leaks=0:detect_odr_violation=0",  # MPI leaks; and two shims define one marker on purpose
    **({"PYTHONMALLOC": "malloc"} if SANITIZERS else {}),  # so that the sanitizer sees each object
}
SPAWNING = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}  # two jobs share no memory

csv.field_size_limit(1 << 30)
unsanitized = unittest.skipIf(
    SANITIZERS, "needs a build without sanitizers, which replace C's functions and do not load into other programs")


def run(command, cwd=None, ranks=None, env=None, status=0, stdin=None, timeout=TIMEOUT, mpiexec=MPIEXEC):
    """Runs a command, under mpirun if `ranks` is given. `status` is the exit status to expect, or None for any."""
    command = [str(word) for word in ([mpiexec, "-n", ranks] if ranks else []) + list(command)]
    with subprocess.Popen(command, cwd=cwd, env={**ENVIRONMENT, **(env or {})}, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            output = process.communicate(stdin, timeout=timeout)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGTERM)
            raise
    out, err = (text.decode(errors="surrogateescape") for text in output)
    if status is not None and process.returncode != status:
        raise AssertionError(f"{' '.join(command)} ended with {process.returncode}:\n{out[-3000:]}{err[-3000:]}")
    return subprocess.CompletedProcess(command, process.returncode, out, err)


class Script:
    """Calls for support/play.c. Any method is a command:

    at NS | begin NAME [CATEGORY] | end NAME | register NAME | add PATH AMOUNT [UNIT] | gauge PATH AMOUNT [UNIT]
    end_on_file NAME PATH OPERATION BYTES
    iteration | here | attach | pause | resume | reset | metadata KEY VALUE | threshold PERCENT | real_clock
    init COMM | view COMM [OUTPUTS] | finalize | mpi_init | mpi_finalize | barrier | abort | fork | signal NUMBER
    setenv NAME VALUE | chdir PATH | rmdir PATH | file_limit BYTES | locale NAME | print_half
    reduce COMM | sync COMM | print_error | eavesdrop | copy_zeros READ WRITTEN
    spin SECONDS | nap SECONDS | touch BYTES | leak BYTES | exit_in_clock | trap | round_up
    system COMMAND | print WORD | wait | exit STATUS | exit_thread | die
    """

    def __init__(self, lines=None, rank="*", thread=0):
        self.lines, self.rank, self.thread = [] if lines is None else lines, rank, thread

    def on(self, rank="*", thread=0):
        """The same script, for commands that only this rank or thread runs."""
        return Script(self.lines, rank, thread)

    def call(self, name, begin, end, category=None):
        return self.at(begin).begin(name, *filter(None, [category])).at(end).end(name)

    def __getattr__(self, command):
        def add(*arguments):
            words = [urllib.parse.quote(word if isinstance(word, bytes) else str(word)) for word in arguments]
            self.lines.append(" ".join([str(self.rank), str(self.thread), command, *words]) + "\n")
            return self
        return add


def started():
    """A script that has started MPI and nestlog."""
    return Script().mpi_init().init("world")


def alone():
    """A script that has started nestlog without MPI."""
    return Script().init("null")


def said(result):
    """The lines that nestlog printed on stderr, sorted because ranks print in any order."""
    lines = result.stderr.replace("\0", "").split("\n")  # Open MPI 5 ends its notice of an abort with a zero byte
    return sorted(line[len("nestlog: "):] for line in lines if line.startswith("nestlog: "))


def printed(result):
    """The lines on stdout, sorted likewise."""
    return sorted(result.stdout.splitlines())


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def by_path(rows):
    """Rows by their path below the root, whose own is ""."""
    return {row["path"].partition("/")[2]: row for row in rows}


def parse_folded(text):
    return {stack: int(weight) for stack, _, weight in (line.rpartition(" ") for line in text.split("\n")[:-1])}


class Case(unittest.TestCase):
    maxDiff = None
    player = BUILD / "tests/play"

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="nestlog-test-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def run_here(self, *command, **options):
        return run(command, cwd=self.folder, **options)

    def eventually(self, look, is_right=bool, pause=0.05):
        """Looks until it is right, and returns what it saw."""
        deadline = time.monotonic() + TIMEOUT
        while not is_right(seen := look()):
            self.assertLess(time.monotonic(), deadline, seen)
            time.sleep(pause)
        return seen

    def assert_spawned(self, result):
        """Of a run whose status has not been checked. Debian's MPICH cannot spawn."""
        if "Error in spawn call" in result.stderr:
            self.skipTest("this MPI cannot spawn")
        self.assertEqual(result.returncode, 0, result.stderr)

    def play(self, script, ranks=None, outputs="run.csv,run.xml", status=0, **settings):
        """Plays the script with these environment variables."""
        with tempfile.NamedTemporaryFile("w", suffix=".play") as file:
            file.writelines(script.lines)
            file.flush()
            env = settings if outputs is None else {"NESTLOG_OUTPUT": outputs, **settings}
            return self.run_here(self.player, file.name, ranks=ranks, env=env, status=status)

    def built(self, program):
        if not (BUILD / program).exists():
            self.skipTest(f"{program} is not in this build, for want of a compiler or an option")
        return BUILD / program

    def run_built(self, program, *arguments, ranks=None, status=0, **settings):
        """Runs an optional program of the build with these environment variables."""
        return self.run_here(self.built(program), *arguments, ranks=ranks, status=status,
                             env={"NESTLOG_OUTPUT": "run.csv,run.xml", **settings})

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def read_steady(self, name):
        """Less the peaks of memory, which no clock drives."""
        return re.sub(r'(?s)<(memory|peak) .*?</\1>| memory="[^"]*"|, peak memory [^\n]*', "", self.read(name))

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def paths(self, name="run.csv"):
        return by_path(parse_csv(self.read(name)))

    def column(self, title, name="run.csv"):
        """One column of whole numbers, by path."""
        return {path: int(row[title]) for path, row in self.paths(name).items()}

    def xml(self, name="run.xml"):
        return ElementTree.parse(self.folder / name).getroot()

    def assert_row(self, row, **expected):
        self.assertEqual({key: row[key] for key in expected}, {key: str(value) for key, value in expected.items()})

    def assert_valid(self, name="run.xml"):
        self.run_here("xmllint", "--noout", "--schema", SOURCE / "docs/nestlog.xsd", name)

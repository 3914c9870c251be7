"""Runs each host plain and in every way, and compares its output, files, status and processor time.

A new option or adapter joins by a line in WAYS, and a new host by a line in a test_*.py beside this file.
"""
import dataclasses
import itertools
import os
import resource
import shutil
from pathlib import Path
from typing import Callable

from adapters import profiled
from support.harness import BUILD, MPIEXEC, NESTLOG, by_path, parse_csv, run

SPOOL = ["--spool", "../spool"]
PYTHON = ["--python-functions"] if (BUILD / "lib/nestlog/python").exists() else []  # not in the builds for other MPIs
ADAPTERS = "mpi,petsc,kokkos,openmp,nvtx"

# The options of `nestlog run`, and settings.
WAYS = {
    "default": ([], {}),
    "stacks": (["--stacks"], {}),
    "io": (["--io"], {}),
    "memory": (["--memory"], {}),
    "sync": (["--sync", *SPOOL], {}),
    "watchdog": (["--watchdog", "30s"], {}),
    "per-rank": (["--per-rank"], {}),
    "python": (PYTHON, {}),
    "llvm": (["--llvm-openmp"], {}),
    "metrics": ([], {"NESTLOG_METRICS": "cpu,memory,io", "NESTLOG_FENCE": "hip"}),
    "together": (["--all", "--per-rank", *PYTHON, "--llvm-openmp", *SPOOL], {}),
    "without": (["--without", ADAPTERS], {}),
    "off": (["--all", *PYTHON, "--llvm-openmp"], {"NESTLOG": "off"}),
}
SITE = "site"  # a way too, by `nestlog env --all`
UNRECORDED = "without", "off"
REPEATS = int(os.environ.get("NESTLOG_REPEATS", 4))


def in_any_order(text):
    return sorted(text.splitlines())


@dataclasses.dataclass
class Host:
    command: Callable  # takes the test case, so that it can compile, or skip
    calls: dict = dataclasses.field(default_factory=dict)  # by an event's name, over all its paths; None for any but 0
    ranks: int = None
    env: Callable = lambda case: {}
    mpiexec: Callable = lambda case: MPIEXEC
    steady: Callable = in_any_order  # leaves out of its output what differs between any two runs
    steady_errors: Callable = in_any_order
    read: Callable = Path.read_bytes
    status: int = 0
    is_racy: bool = False
    has_helpers: bool = False  # which write profiles of their own
    spare_seconds: float = 3  # beyond three times its own. Ranks spin while the first names the functions


def processor_seconds():
    use = resource.getrusage(resource.RUSAGE_CHILDREN)
    return use.ru_utime + use.ru_stime


class Case(profiled.Case):
    def outcome(self, host, command, way):
        """What the host did, and the processor time that it took."""
        shutil.rmtree(self.folder / "run", ignore_errors=True)
        folder = self.folder / "run/host"
        folder.mkdir(parents=True)
        flags, settings = WAYS.get(way, (None, {}))
        prefix = [] if flags is None else [NESTLOG, "run", "-o", "../run.csv", *flags, "--"]
        if way == SITE:
            code = run([NESTLOG, "env", "--all", "-o", f"{self.folder}/"]).stdout
            prefix = ["sh", "-c", code + 'exec "$@"', "-"]
        options = {"ranks": host.ranks, "env": {**host.env(self), **settings}, "mpiexec": host.mpiexec(self)}
        before = processor_seconds()
        result = run([*prefix, *command], cwd=folder, status=None, timeout=60, **options)
        errors = "".join(line for line in result.stderr.splitlines(True)
                         if way == SITE or not line.startswith("nestlog: "))
        return {"status": result.returncode, "stdout": host.steady(result.stdout), "stderr": host.steady_errors(errors),
                "files": {file.name: host.read(file) for file in folder.iterdir()}}, processor_seconds() - before

    def check_profile(self, host, way):
        left = {str(file.relative_to(self.folder / "run")) for file in (self.folder / "run").glob("**/*")
                if file.is_file() and file.parent.name != "host"}
        if not host.has_helpers:
            self.assertLessEqual(left, {"run.csv"})
        if way in (*UNRECORDED, SITE) or not host.calls:
            return
        rows = by_path(parse_csv(self.read("run/run.csv")))
        for name, calls in host.calls.items():
            found = sum(int(row["calls"] or 0) for path, row in rows.items() if path.rpartition("/")[2] == name)
            self.assertEqual(found, calls or found or "some", name)

    def check(self, host):
        command = host.command(self)
        plain, seconds = self.outcome(host, command, "plain")
        self.assertEqual(plain["status"], host.status, plain)
        for way in itertools.chain(WAYS, [SITE], ["default", "stacks"] * REPEATS * host.is_racy):
            with self.subTest(way):
                outcome, taken = self.outcome(host, command, way)
                self.assertEqual(outcome, plain)
                if not host.status:
                    self.check_profile(host, way)
                for _ in range(2):  # a busy machine only ever adds
                    if taken > 3 * seconds + host.spare_seconds:
                        taken = self.outcome(host, command, way)[1]
                self.assertLess(taken, 3 * seconds + host.spare_seconds)


def tests(**hosts):
    """A class with a test for each."""
    return type("Matrix", (Case,), {f"test_{name}": lambda case, host=host: case.check(host)
                                    for name, host in hosts.items()})

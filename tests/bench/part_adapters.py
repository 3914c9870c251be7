"""What the MPI adapter adds to a call, and what whole programs lose to being profiled."""
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

from adapters.profiled import MELT
from bench.figures import show
from support import harness

BENCH = harness.BUILD / "tests/bench"

# Leaves out what happens inside MPI, where a rank spins for as long as it waits.
COUNT = ["valgrind", "--tool=callgrind", "--toggle-collect=PMPI_*", "--collect-atstart=yes"]


def instructions(command, launcher=()):
    """Of both ranks, from the loading of the libraries to the written report."""
    with tempfile.TemporaryDirectory() as folder:
        harness.run([*launcher, *COUNT, *command], cwd=folder, ranks=2, timeout=3600)
        assert bool(launcher) == (Path(folder) / "run.xml").exists()
        return sum(int(re.search(r"^totals: (\d+)", counts.read_text(), re.MULTILINE)[1])
                   for counts in Path(folder).glob("callgrind.out.*"))


def show_loss(name, plain, profiled):
    missing = [str(program) for program in ("valgrind", plain[0], profiled[0]) if not shutil.which(program)]
    if missing:
        print(f"{name}: not measured, for want of {missing[0]}")
        return
    before, after = instructions(plain), instructions(profiled, [harness.NESTLOG, "run", "-o", "run.xml", "--"])
    show(f"{name} loses", 100 * (after / before - 1), "%", at_most=1,
         aside=f"{after / 1e6:.0f} M / {before / 1e6:.0f} M instructions outside MPI, 2 ranks")


def show_moments_against_exact():
    with tempfile.TemporaryDirectory() as folder:
        harness.run([harness.NESTLOG, "run", "-o", "run.xml", "--", *MELT], cwd=folder, ranks=2)
        report = ElementTree.parse(Path(folder) / "run.xml")
    waiting, working = (sum(map(int, report.find("run/timeline").get(name).split())) for name in ("waiting", "working"))
    by_moments, exact = 100 * waiting / (waiting + working), 100 * float(report.find("page").get("in-mpi"))
    show("LAMMPS melt's time in MPI by moments is off by", abs(by_moments - exact), "points", at_most=2,
         aside=f"{by_moments:.1f}% against {exact:.1f}%")


def show_start_up():
    """Of a process without MPI that the profiled program starts."""
    printed = harness.run([harness.NESTLOG, "run", "--", "env", "-0"]).stdout
    environments = [harness.ENVIRONMENT, dict(item.split("=", 1) for item in printed.split("\0")[:-1])]
    best = [float("inf")] * 2
    for _ in range(300):
        for index, environment in enumerate(environments):
            start = time.perf_counter()
            subprocess.run(["/bin/true"], env=environment, check=True)
            best[index] = min(best[index], time.perf_counter() - start)
    show("starting a process without MPI takes more", 1e3 * (best[1] - best[0]), "ms", at_most=1,
         aside=f"{1e3 * best[1]:.2f} ms against {1e3 * best[0]:.2f}")


def run():
    show_start_up()
    for arguments in [], ["threaded"]:
        print(harness.run([BENCH / "bench_wrapped_calls", *arguments], ranks=1).stdout, end="", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        print(harness.run([BENCH / "bench_wrapped_calls"], ranks=1, env={"NESTLOG_SPOOL": folder}).stdout, end="")
    show_moments_against_exact()
    show_loss("the solver example", [BENCH / "poisson_disabled"], [harness.BUILD / "bin/poisson"])
    show_loss("LAMMPS melt", MELT, MELT)

"""The wall time of whole programs on two ranks, from launch to exit: plain, and under each profiler in turn."""
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from adapters.profiled import MELT_INPUT
from bench.figures import show
from support import harness

ROUNDS = int(os.environ.get("NESTLOG_BENCH_ROUNDS", 11))
EX45 = Path("/usr/share/petsc/3.18/share/petsc/examples/src/ksp/ksp/tutorials/ex45.c")
SETTINGS = {"OMPI_MCA_mpi_yield_when_idle": "0", "OMPI_MCA_hwloc_base_binding_policy": "core"}
RUN = [harness.NESTLOG, "run", "-o", "run.xml"]
PERF = 'exec perf record -q -F 250 --call-graph dwarf -o "perf.$$" "$@"'
LAUNCHERS = {"plain": [], "nestlog run": [*RUN, "--"], "nestlog run --stacks": [*RUN, "--stacks", "--"],
             "nestlog run --memory": [*RUN, "--memory", "--"], "heaptrack": ["heaptrack"],
             "perf record --call-graph dwarf": ["sh", "-c", PERF, "-"]}
TARGETS = {"nestlog run": 1, "nestlog run --stacks": 2, "nestlog run --memory": 1}


def seconds(command):
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
        start = time.perf_counter()
        harness.run(command, cwd=folder, ranks=2, env=SETTINGS, timeout=600)
        return time.perf_counter() - start


def compare(name, program):
    """Each round starts with another way, so that none always follows the same one."""
    ways = [way for way in LAUNCHERS if way.startswith(("plain", "nestlog")) or shutil.which(way.split()[0])]
    times = {way: [] for way in ways}
    for turn in range(ROUNDS):
        for way in ways[turn % len(ways):] + ways[:turn % len(ways)]:
            times[way].append(seconds([*LAUNCHERS[way], *program]))
    low, median, high = statistics.quantiles(times["plain"])
    print(f"{name}: {median:.2f} s plain, with quartiles of {low:.2f} and {high:.2f}; {ROUNDS} rounds", flush=True)
    for way in ways[1:]:
        low, median, high = statistics.quantiles(100 * (own / plain - 1)
                                                 for own, plain in zip(times[way], times["plain"]))
        best = 100 * (min(times[way]) / min(times["plain"]) - 1)
        show(f"  {way} adds", median, "%", at_most=TARGETS.get(way),
             aside=f"quartiles {low:+.1f} and {high:+.1f}; best against best {best:+.1f}")


def run():
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as name:
        melt, ex45 = Path(name) / "in.melt", Path(name) / "ex45"
        melt.write_text(MELT_INPUT.read_text() + "run 2250\n")
        compare("LAMMPS melt, 2,500 steps", ["lmp", "-in", melt, "-log", "none"])
        flags = harness.run(["pkg-config", "--cflags", "--libs", "PETSc"]).stdout.split()
        harness.run(["mpicc", "-O2", EX45, "-o", ex45, *flags, "-lm"])
        compare("PETSc's ex45 with GAMG, 80^3",
                [ex45, "-da_grid_x", 80, "-da_grid_y", 80, "-da_grid_z", 80, "-pc_type", "gamg"])

"""The wall time of whole programs on two ranks, from launch to exit: plain, and under each profiler in turn."""
import re
import shutil
import tempfile
import time
from pathlib import Path

from adapters.profiled import MELT, MELT_INPUT
from bench.figures import PATIENCE, PINNED, Target, in_turn, seconds, show_repeated
from support import harness

EX45 = Path("/usr/share/petsc/3.18/share/petsc/examples/src/ksp/ksp/tutorials/ex45.c")
RUN = [harness.NESTLOG, "run", "-o", "run.xml"]
OURS = {"plain": [], "nestlog run": [*RUN, "--"], "--all": [*RUN, "--all", "--"]}
PEERS = {"heaptrack": ["heaptrack"],
         "perf": ["sh", "-c", 'exec perf record -q -F 250 --call-graph dwarf -o "perf.$$" "$@"', "-"]}


def seconds_in_folder(command):
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
        return seconds(command, cwd=folder, ranks=2, env=PINNED, timeout=600)


def ms_outside_loop(command):
    """By LAMMPS's own time for its loop, which has nearly all of the noise."""
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
        start = time.perf_counter()
        printed = harness.run(command, cwd=folder, ranks=2, env=PINNED).stdout
        return 1e3 * (time.perf_counter() - start - float(re.search(r"Loop time of (\S+)", printed)[1]))


def show_fixed_costs():
    ways = {**OURS, "--stacks": [*RUN, "--stacks", "--"]}
    measure = in_turn(ways, lambda launcher: ms_outside_loop([*launcher, *MELT]))

    def trial():
        ms = measure()
        return {(f"added outside the loop of LAMMPS's melt by {way}", "ms"): ms[way] - ms["plain"]
                for way in ways if way != "plain"}
    show_repeated(trial, {"added outside the loop of LAMMPS's melt by --stacks": Target(at_most=40)})


def compare(name, program, ways, targets):
    measure = in_turn(ways, lambda launcher: seconds_in_folder([*launcher, *program]))

    def trial():
        times = measure()
        return {(name, "s"): times["plain"],
                **{(f"  {way} adds", "%"): 100 * (times[way] / times["plain"] - 1) for way in ways if way != "plain"}}
    show_repeated(trial, targets, patience=5 * PATIENCE)


def run():
    show_fixed_costs()
    targets = {"  nestlog run adds": Target(at_most=0.5), "  --all adds": Target(at_most=2)}
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as name:
        melt, ex45 = Path(name) / "in.melt", Path(name) / "ex45"
        melt.write_text(MELT_INPUT.read_text() + "run 7750\n")
        compare("LAMMPS's melt, 8,000 steps", ["lmp", "-in", melt, "-log", "none"], OURS, targets)
        flags = harness.run(["pkg-config", "--cflags", "--libs", "PETSc"]).stdout.split()
        harness.run(["mpicc", "-O2", EX45, "-o", ex45, *flags, "-lm"])
        grid = [word for axis in "xyz" for word in (f"-da_grid_{axis}", 140)]
        compare("PETSc's ex45 with GAMG, 140^3", [ex45, *grid, "-pc_type", "gamg"], OURS, targets)
    peers = {peer: launcher for peer, launcher in PEERS.items() if shutil.which(peer)}
    compare("LAMMPS's melt, 250 steps", MELT, {**OURS, **peers}, {})

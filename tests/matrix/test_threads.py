"""Hosts with threads, signal stacks and sandboxes."""
import shutil
from pathlib import Path

from matrix import matrix
from matrix.matrix import Host
from support.harness import BUILD

SOURCES = Path(__file__).parent


def compiler(case, name):
    return shutil.which(name) or case.skipTest(f"needs {name}")


def new_runtime(case):
    if not (case.folder / "libomp.so.5").exists():
        (case.folder / "libomp.so.5").symlink_to(case.conda("openmp") / "lib/libomp.so")
    return {"LD_LIBRARY_PATH": str(case.folder)}


def regions(levels, calls, runtime, settings, **more):
    return Host(lambda case: [case.compile(compiler(case, "clang"), SOURCES / "regions.c", "-fopenmp", "-O0"), levels],
                calls, env=lambda case: {**runtime(case), **settings}, **more)


def on_both_runtimes(name, *arguments, settings, **more):
    return {f"{name}_on_{age}_libomp": regions(*arguments, runtime, settings, **more)
            for age, runtime in (("old", lambda case: {}), ("new", new_runtime))}


def cramped(scene):
    return Host(lambda case: [BUILD / "tests/matrix/cramped", scene], ranks=1)


def rust(case):
    case.run_here(compiler(case, "rustc"), SOURCES / "spin.rs")
    return [case.folder / "spin"]


Matrix = matrix.tests(
    **on_both_runtimes("nested", 2, {"nest (parallel)": 12000}, settings={}, is_racy=True),
    **on_both_runtimes("nested_deeper", 3, {"nest (parallel)": 26000}, settings={"KMP_BLOCKTIME": "0"}, is_racy=True),
    **on_both_runtimes("passive", 0, {"keep_waiting (parallel)": 3200}, settings={"OMP_WAIT_POLICY": "passive"},
                       spare_seconds=0.7),
    gcc_regions=Host(lambda case: [case.built("tests/matrix/regions"), 2],
                     env=lambda case: {"OMP_WAIT_POLICY": "passive"}),
    small_stack=cramped("small_stack"),
    signal_stack=cramped("signal_stack"),
    coroutine=cramped("coroutine"),
    sandbox=cramped("sandbox"),
    heap=Host(lambda case: [BUILD / "tests/heap/heap_hazards"], {"MPI_Barrier": 1}, ranks=1),
    rust=Host(rust),
)

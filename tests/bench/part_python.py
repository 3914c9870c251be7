"""What a mark, a recorded function and sampling cost in Python."""
import os
import sys
import tempfile
from pathlib import Path

from bench.figures import show
from support import harness

# The statements take turns in short rounds, and the best round of each counts.
SCRIPT = """
import sys, timeit, nestlog
kept, empty = nestlog.event("kept"), memoryview(b"")
def function(): pass
@nestlog.event
def decorated(): pass
timers = [timeit.Timer(statement, globals=globals()) for statement in sys.argv[1:]]
rounds = [[timer.timeit(2000) / 2000 for timer in timers] for _ in range(500)]
print(sys.version.split()[0], *(1e9 * min(times) for times in zip(*rounds)))
"""
# Each round is long enough for a dozen samples.
TINY_CALLS = """
import time
def tiny(i): return i
def turn():
    start = time.perf_counter()
    sum(tiny(i) for i in range(800_000))
    return time.perf_counter() - start
print("best", min(turn() for _ in range(12)))
"""
FLOOR = "with empty.toreadonly(): pass"
MARKS = {"with an event, by name": "with nestlog.event('name'): pass", "with one that was kept": "with kept: pass"}


def measure(python, statements, launcher=()):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "costs.py").write_text(SCRIPT)
        version, *figures = harness.run([*launcher, python, "costs.py", *statements], cwd=folder, env={
            "PYTHONPATH": str(harness.BUILD / "lib/nestlog/python"), "NESTLOG_OUTPUT": "none"}).stdout.split()
    return version, [float(figure) for figure in figures]


def show_costs(python):
    version, (floor, call, decorated, *marks) = measure(python, [FLOOR, "function()", "decorated()", *MARKS.values()])
    print(f"Python {version}, whose own `with` on a memoryview takes {floor:.0f} ns")
    for name, ns in zip(MARKS, marks):
        show(name, ns, "ns", at_most=120, aside=f"{ns / floor:.2f} times that")
    show("a decorator adds", decorated - call, "ns", aside=f"{(decorated - call) / floor:.2f} times that")
    _, (recorded,) = measure(python, ["function()"], [harness.NESTLOG, "run", "--python-functions", "--"])
    show("--python-functions adds to a call", recorded - call, "ns", aside="in another process")


def best_round(launcher, python, folder):
    words = harness.run([*launcher, python, "tiny.py"], cwd=folder, status=None).stdout.split()
    return float(words[words.index("best") + 1])


def show_sampling(python, py_spy):
    """The ways take turns, and the best round of each counts."""
    ways = {"plain": [], "again": [], "--stacks": [harness.NESTLOG, "run", "--stacks", "-o", "run.xml", "--"]}
    if py_spy.exists():
        ways["py-spy"] = [py_spy, "record", "--native", "--rate", 250, "-f", "raw", "-o", "spy.txt", "--"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tiny.py").write_text(TINY_CALLS)
        turns = [[best_round(launcher, python, folder) for launcher in ways.values()] for _ in range(8)]
    best = dict(zip(ways, map(min, zip(*turns))))
    added = {way: 100 * (seconds / best["plain"] - 1) for way, seconds in best.items()}
    show("--stacks adds to a script of tiny calls", added["--stacks"], "%", at_most=2,
         aside=f"two plain runs differ by {abs(added['again']):.1f}%")
    if "py-spy" in added:
        show("py-spy --native adds, at the same rate", added["py-spy"], "%")
    else:
        print("py-spy is not measured, for want of conda-forge's packages, which ./dev test all installs")


def run():
    if not (harness.BUILD / "lib/nestlog/python").exists():
        print("not measured, for want of the Python package")
        return
    conda = Path(os.environ.get("NESTLOG_CONDA", "/nowhere"))
    newest = conda / "python3.14/bin/python"
    for python in [sys.executable] + [newest] * newest.exists():
        show_costs(python)
        show_sampling(python, conda / "py-spy/bin/py-spy")

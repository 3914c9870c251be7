"""What a mark, a recorded function and sampling cost in Python."""
import os
import sys
import tempfile
from pathlib import Path

from bench.figures import in_turn, show_repeated
from support import harness

# The statements take turns in short rounds, and the best round of each counts.
SCRIPT = """
import sys, timeit, nestlog
kept, empty = nestlog.event("kept"), memoryview(b"")
def function(): pass
@nestlog.event
def decorated(): pass
timers = [timeit.Timer(statement, globals=globals()) for statement in sys.argv[1:]]
rounds = [[timer.timeit(2000) / 2000 for timer in timers] for _ in range(100)]
print(*(1e9 * min(times) for times in zip(*rounds)))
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
        figures = harness.run([*launcher, python, "costs.py", *statements], cwd=folder, env={
            "PYTHONPATH": str(harness.BUILD / "lib/nestlog/python"), "NESTLOG_OUTPUT": "none"}).stdout.split()
    return [float(figure) for figure in figures]


def cost_trial(python):
    floor, call, decorated, *marks = measure(python, [FLOOR, "function()", "decorated()", *MARKS.values()])
    recorded, = measure(python, ["function()"], [harness.NESTLOG, "run", "--python-functions", "--"])
    figures = {"Python's own `with` on a memoryview": floor, **dict(zip(MARKS, marks)),
               "a decorator adds": decorated - call, "--python-functions adds to a call": recorded - call}
    return {(name, "ns"): ns for name, ns in figures.items()}


def best_round(launcher, python, folder):
    words = harness.run([*launcher, python, "tiny.py"], cwd=folder, status=None).stdout.split()
    return float(words[words.index("best") + 1])


def show_sampling(python, py_spy):
    ways = {"plain": [], "--stacks": [harness.NESTLOG, "run", "--stacks", "-o", "run.xml", "--"]}
    if py_spy.exists():
        ways["py-spy --native"] = [py_spy, "record", "--native", "--rate", 250, "-f", "raw", "-o", "spy.txt", "--"]
    else:
        print("py-spy is not measured, for want of conda-forge's packages, which ./dev test all installs")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tiny.py").write_text(TINY_CALLS)
        measure_all = in_turn(ways, lambda launcher: best_round(launcher, python, folder))

        def trial():
            best = measure_all()
            return {(f"{way} adds to a script of tiny calls", "%"): 100 * (best[way] / best["plain"] - 1)
                    for way in ways if way != "plain"}
        show_repeated(trial)


def run():
    if not (harness.BUILD / "lib/nestlog/python").exists():
        print("not measured, for want of the Python package")
        return
    conda = Path(os.environ.get("NESTLOG_CONDA", "/nowhere"))
    newest = conda / "python3.14/bin/python"
    for python in [sys.executable] + [newest] * newest.exists():
        print(harness.run([python, "--version"]).stdout, end="")
        show_repeated(lambda: cost_trial(python))
        show_sampling(python, conda / "py-spy/bin/py-spy")

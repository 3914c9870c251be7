"""What a mark and a recorded function cost in Python."""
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


def run():
    if not (harness.BUILD / "lib/nestlog/python").exists():
        print("not measured, for want of the Python package")
        return
    conda = Path(os.environ.get("NESTLOG_CONDA", "/nowhere"), "mpich/bin/python")
    for python in [sys.executable] + [conda] * conda.exists():
        show_costs(python)

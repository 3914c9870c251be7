"""The cost of begin, end and add. The floor is two bare reads of the cycle counter."""
import tempfile

from bench.figures import Target, printed_by, show_repeated
from support import harness

RECORDING = harness.BUILD / "tests/bench/bench_recording"


def show(mode, targets=None, **settings):
    show_repeated(printed_by([RECORDING, mode], env=settings), targets)


def run():
    show("plain", {"pair, 8 siblings at depth 4": Target(at_most=1.05)})
    for mode in "threads", "paths", "scattered":
        show(mode)
    show("pair, switched off", NESTLOG="off")
    show("pair, left out", NESTLOG_EXCLUDE="*")
    with tempfile.TemporaryDirectory() as folder:
        show("pair, spooled", NESTLOG_SPOOL=folder)
    for metrics in "cpu", "memory", "io", "cpu,memory,io":
        show(f"pair with {metrics}", NESTLOG_METRICS=metrics)

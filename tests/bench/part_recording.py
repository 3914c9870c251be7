"""The cost of begin, end and add. The floor is two bare reads of the cycle counter."""
import re
import tempfile
from pathlib import Path

from bench import figures
from support import harness

RECORDING = harness.BUILD / "tests/bench/bench_recording"


def show(*arguments, **settings):
    result = harness.run([RECORDING, *arguments], env=settings, status=None)
    print(result.stdout or f"{arguments[0]}: not measured: {result.stderr}", end="", flush=True)


def instructions(pairs):
    with tempfile.TemporaryDirectory() as folder:
        harness.run(["valgrind", "--tool=callgrind", "--toggle-collect=nestlog_begin", "--toggle-collect=nestlog_end",
                     "--callgrind-out-file=counts", RECORDING, "count", pairs], cwd=folder)
        return int(re.search(r"^totals: (\d+)", (Path(folder) / "counts").read_text(), re.MULTILINE)[1])


def run():
    count = round((instructions(2_000_000) - instructions(1_000_000)) / 1e6)
    figures.show("instructions of a pair, in the library", count, "", at_most=90)
    for mode in "plain", "threads", "paths", "scattered":
        show(mode)
    show("pair, switched off", "0.2", NESTLOG="off")
    show("pair, left out", "0.5", NESTLOG_EXCLUDE="*")
    with tempfile.TemporaryDirectory() as folder:
        show("pair, spooled", "1.45", NESTLOG_SPOOL=folder)
    for metrics in "cpu", "memory", "io", "cpu,memory,io", "papi/perf::TASK-CLOCK":
        show(f"pair with {metrics}", NESTLOG_METRICS=metrics)

"""The cost of begin, end and add. The floor is two bare reads of the cycle counter."""
import tempfile

from support import harness


def show(*arguments, **settings):
    result = harness.run([harness.BUILD / "tests/bench/bench_recording", *arguments], env=settings, status=None)
    print(result.stdout or f"{arguments[0]}: not measured: {result.stderr}", end="", flush=True)


def run():
    for mode in "plain", "threads", "paths", "scattered":
        show(mode)
    show("pair, switched off", "0.2", NESTLOG="off")
    show("pair, left out", NESTLOG_EXCLUDE="*")
    with tempfile.TemporaryDirectory() as folder:
        show("pair, spooled", "1.45", NESTLOG_SPOOL=folder)
    for metrics in "cpu", "memory", "io", "cpu,memory,io", "papi/perf::TASK-CLOCK":
        show(f"pair with {metrics}", NESTLOG_METRICS=metrics)

"""What the MPI adapter adds to each kind of call, and to the start of a process."""
import statistics
import tempfile

from bench.figures import printed_by, seconds, show_repeated
from support import harness

CALLS = harness.BUILD / "tests/bench/bench_wrapped_calls"


def show_start_up():
    """Of a process without MPI that the profiled program starts."""
    printed = harness.run([harness.NESTLOG, "run", "--", "env", "-0"]).stdout
    profiled = dict(item.split("=", 1) for item in printed.split("\0")[:-1])
    show_repeated(lambda: {("added to the start of a process without MPI", "ms"): 1e3 * statistics.median(
        seconds(["/bin/true"], env=profiled) - seconds(["/bin/true"]) for _ in range(50))})


def run():
    show_start_up()
    for arguments in [], ["threaded"]:
        show_repeated(printed_by([CALLS, *arguments], ranks=1))
    with tempfile.TemporaryDirectory() as folder:
        show_repeated(printed_by([CALLS], ranks=1, env={"NESTLOG_SPOOL": folder}))

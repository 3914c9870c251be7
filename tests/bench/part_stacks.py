"""What sampling, and finding the callers of MPI, cost."""
from support import harness


def run():
    result = harness.run([harness.BUILD / "tests/bench/bench_stacks"], ranks=1,
                         env={"NESTLOG_STACKS": "on", "NESTLOG_OUTPUT": "none"})
    print(result.stderr or result.stdout, end="", flush=True)

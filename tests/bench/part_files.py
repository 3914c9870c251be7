"""What recording the calls on files costs."""
from support import harness

WAYS = [("without --io", {}, 0.2, 0.2),
        ("with --io", {"NESTLOG_IO": "on"}, 4, 3),
        ("with --all", {"NESTLOG_IO": "on", "NESTLOG_STACKS": "on"}, 0, 0)]


def run():
    for label, settings, *targets in WAYS:
        result = harness.run([harness.BUILD / "tests/bench/bench_files", label, *targets],
                             env={"NESTLOG_OUTPUT": "none", **settings})
        print(result.stderr or result.stdout, end="", flush=True)

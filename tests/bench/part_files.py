"""What recording the calls on files costs."""
from bench.figures import printed_by, show_repeated
from support import harness

WAYS = {"with --io": {"NESTLOG_IO": "on"}, "with --all": {"NESTLOG_IO": "on", "NESTLOG_STACKS": "on"}}


def run():
    for label, settings in WAYS.items():
        show_repeated(printed_by([harness.BUILD / "tests/bench/bench_files", label],
                                 env={"NESTLOG_OUTPUT": "none", **settings}))

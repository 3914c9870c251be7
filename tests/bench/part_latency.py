"""What is added to the latency of a small message between two ranks, beside EZTrace."""
import shutil
import tempfile

from bench.figures import PINNED, Target, printed_by, show_repeated
from support import harness

RUN = [harness.NESTLOG, "run", "-o", "none"]
WAYS = [("nestlog run", [*RUN, "--"], 1.6), ("--stacks", [*RUN, "--stacks", "--"], 2.4),
        ("--spool", [*RUN, "--spool", "spool", "--"], None), ("EZTrace", ["eztrace", "-t", "openmpi"], None)]


def run():
    for name, launcher, floors in WAYS:
        if not shutil.which(launcher[0]):
            print(f"{name} is not installed")
            continue

        def trial():
            with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
                return printed_by([*launcher, harness.BUILD / "tests/bench/bench_latency", name], ranks=2, env=PINNED,
                                  cwd=folder)()
        show_repeated(trial, floors and {f"added to a message by {name}": Target(at_most=floors)})

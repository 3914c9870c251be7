"""What sampling the heap costs, beside heaptrack. part_programs.py has whole programs."""
import shutil
import tempfile

from bench.figures import printed_by, show_repeated
from support import harness

WAYS = [("--memory", [], {"NESTLOG_MEMORY": "on"}), ("heaptrack", ["heaptrack"], {})]


def run():
    for label, prefix, settings in WAYS:
        if prefix and not shutil.which(prefix[0]):
            print(f"{label} is not installed")
            continue
        with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
            show_repeated(printed_by([*prefix, harness.BUILD / "tests/bench/bench_memory", label], cwd=folder,
                                     env={"NESTLOG_OUTPUT": "none", **settings}, timeout=600))

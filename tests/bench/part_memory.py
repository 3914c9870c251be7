"""What sampling the heap costs, beside heaptrack. part_programs.py has whole programs."""
import shutil
import tempfile

from support import harness

WAYS = [("plain", [], {}, 0.5, 100_000),
        ("--memory", [], {"NESTLOG_MEMORY": "on"}, 5, 100_000),
        ("--memory", [], {"NESTLOG_MEMORY": "on"}, 5, 500_000),
        ("heaptrack", ["heaptrack"], {}, 0, 100_000)]


def run():
    for label, prefix, settings, *arguments in WAYS:
        if prefix and not shutil.which(prefix[0]):
            print(f"{label} is not installed")
            continue
        with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
            result = harness.run([*prefix, harness.BUILD / "tests/bench/bench_memory", label, *arguments], cwd=folder,
                                 env={"NESTLOG_OUTPUT": "none", **settings}, timeout=600)
        print("".join(line for line in result.stdout.splitlines(True) if f", {label} " in line), end="", flush=True)

"""`nestlog show` beside `xmllint --stream`, which only parses the same file."""
import tempfile
import time
from pathlib import Path

from bench.figures import show
from support import harness

ROUNDS = 7


def make_files(folder, paths):
    """A profile of two ranks, and the same tree as PETSc writes it."""
    files = {kind: folder / f"{paths}.{kind}" for kind in ("xml", "petsc-xml")}
    harness.run([harness.BUILD / "tests/bench/bench_side_by_side", "report", paths // 1000, files["xml"]], ranks=2)
    harness.run([harness.NESTLOG, "convert", files["xml"], "-o", f"petsc-xml:{files['petsc-xml']}"])
    return files


def best_seconds(*commands):
    best = [float("inf")] * len(commands)
    for _ in range(ROUNDS):
        for i, command in enumerate(commands):
            start = time.perf_counter()
            harness.run(["sh", "-c", 'exec "$@" >/dev/null', "-", *command])
            best[i] = min(best[i], time.perf_counter() - start)
    return best


def run():
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
        small, large = (make_files(Path(folder), paths) for paths in (10_000, 100_000))
        for kind in "xml", "petsc-xml":
            few, many, parse = best_seconds(*([harness.NESTLOG, "show", "--threshold", 0, files[kind]]
                                              for files in (small, large)),
                                            ["xmllint", "--stream", "--noout", large[kind]])
            show(f"show all of 100,000 paths, {kind} / xmllint", many / parse, "x", at_most=3,
                 aside=f"{many * 1e3:.0f} / {parse * 1e3:.0f} ms, {large[kind].stat().st_size / 1e6:.0f} MB")
            show("  100,000 paths / 10,000", many / few, "x", at_most=13)
        runs = [Path(folder) / f"{ranks}.xml" for ranks in (1, 2)]
        for ranks, file in enumerate(runs, 1):
            harness.run([harness.BUILD / "tests/bench/bench_side_by_side", "report", 10, file], ranks=ranks)
        read_each = 'for file; do "$0" convert "$file" -o messages-csv:/dev/null; done'
        page, read = best_seconds([harness.NESTLOG, "scale", *runs * 25, "-o", "-,html:/dev/null,csv:/dev/null"],
                                  ["sh", "-c", read_each, harness.NESTLOG, *runs * 25])
        show("scale 50 x 10,000 paths / reading them", page / read, "x", at_most=2, aside=f"{page:.2f} / {read:.2f} s")

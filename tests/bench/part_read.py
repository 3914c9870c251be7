"""`nestlog show` beside `xmllint --stream`, which only parses the same file."""
import tempfile
from pathlib import Path

from bench.figures import seconds, show_repeated
from support import harness


def make_files(folder, paths):
    """A profile of two ranks, and the same tree as PETSc writes it."""
    files = {kind: folder / f"{paths}.{kind}" for kind in ("xml", "petsc-xml")}
    harness.run([harness.BUILD / "tests/bench/bench_side_by_side", "report", paths // 1000, files["xml"]], ranks=2)
    harness.run([harness.NESTLOG, "convert", files["xml"], "-o", f"petsc-xml:{files['petsc-xml']}"])
    return files


def silent_seconds(*command):
    return seconds(["sh", "-c", 'exec "$@" >/dev/null', "-", *command])


def read_trial(small, large, kind):
    few, many = (silent_seconds(harness.NESTLOG, "show", "--threshold", 0, files[kind]) for files in (small, large))
    return {(f"show all of 100,000 paths, {kind} of {large[kind].stat().st_size / 1e6:.0f} MB", "s"): many,
            ("  against xmllint", "times"): many / silent_seconds("xmllint", "--stream", "--noout", large[kind]),
            ("  against 10,000 paths", "times"): many / few}


def run():
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
        small, large = (make_files(Path(folder), paths) for paths in (10_000, 100_000))
        for kind in "xml", "petsc-xml":
            show_repeated(lambda: read_trial(small, large, kind))
        runs = [Path(folder) / f"{ranks}.xml" for ranks in (1, 2)]
        for ranks, file in enumerate(runs, 1):
            harness.run([harness.BUILD / "tests/bench/bench_side_by_side", "report", 10, file], ranks=ranks)
        scale = [harness.NESTLOG, "scale", *runs * 25, "-o", "-,html:/dev/null,csv:/dev/null"]
        show_repeated(lambda: {("scale 50 profiles of 10,000 paths", "s"): silent_seconds(*scale)})

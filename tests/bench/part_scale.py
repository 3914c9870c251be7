"""A job of 65,536 ranks, simulated by tests/scale."""
import json
import tempfile
from pathlib import Path

from bench.figures import show
from support import harness

RANKS, PATHS = 65_536, 1000
# There is no network to measure, so the chain is charged for a slow one.
MESSAGE_NS, BYTE_NS = 10_000, 1
SHAPES = {"equal": "equal trees", "own": "three more paths of each rank's own",
          "alternate": "only even ranks enter the leaves",
          "irregular": "a random half of the ranks enter 100 of them"}


def simulate(shape, file, extra="", ranks=RANKS, target=None):
    result = harness.run([harness.BUILD / "tests/scale/simulate", ranks, PATHS, shape, file, extra], timeout=9000)
    chain = json.loads(result.stdout)
    parts = {"snapshot and merges": chain["reduce_ns"], "XML": chain["write_ns"],
             "assumed network": chain["messages"] * MESSAGE_NS + chain["bytes"] * BYTE_NS}
    print(f"SIMULATED: {ranks:,} ranks of {PATHS:,} paths, {SHAPES[shape]}" + (f", with {extra}" if extra else ""))
    show("  longest chain: rounds", chain["rounds"], "", aside=f"{chain['messages']} messages")
    show("  longest chain: bytes", chain["bytes"] / 1e6, "MB")
    show("  longest chain: time", sum(parts.values()) / 1e6, "ms", target,
         aside=", ".join(f"{name} {ns / 1e6:.0f}" for name, ns in parts.items()))
    if chain["peak_bytes"]:
        show("  peak memory on the first rank", chain["peak_bytes"] / 1e6, "MB")
    show("  XML file", file.stat().st_size / 1e6, "MB")


def run():
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
        for shape in SHAPES:
            simulate(shape, Path(folder) / f"{shape}.xml")
        for extra in "timeline", "messages":
            simulate("equal", Path(folder) / f"{extra}.xml", extra)

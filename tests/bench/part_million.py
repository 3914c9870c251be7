"""A job of 1,048,576 ranks, simulated by tests/scale. It takes about an hour, so it runs only when it is named."""
import tempfile
from pathlib import Path

from bench.figures import Target
from bench.part_scale import simulate


def run():
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
        simulate("equal", Path(folder) / "run.xml", "timeline", ranks=1 << 20, target=Target(at_most=380))

"""Runs the benchmarks: all of them, or the parts that are named. Each part is a module of this folder with a run()."""
import importlib
import os
import sys
from pathlib import Path

PARTS = sorted(path.stem.removeprefix("part_") for path in Path(__file__).parent.glob("part_*.py"))

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"the parts are: {' '.join(PARTS)}")
    if os.getloadavg()[0] > os.cpu_count() - 0.5:
        print(f"The load average is {os.getloadavg()[0]:.1f}: on a busy machine, the figures mislead.")
    for part in sys.argv[1:] or PARTS:
        print(f"\n{part}", flush=True)
        importlib.import_module(f"part_{part}").run()

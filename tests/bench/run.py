"""Runs the benchmarks: all of them, or the parts that are named. Each part is a module of this folder with a run()."""
import importlib
import os
import sys
import time
from pathlib import Path

PARTS = sorted(path.stem.removeprefix("part_") for path in Path(__file__).parent.glob("part_*.py"))
BUSY = 0.1  # of a core


def seconds_of_other_programs():
    user, nice, system = (int(ticks) for ticks in Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def run(part):
    """A rank that loses its core holds up the other, which flatters the logger that communicates less."""
    print(f"\n{part}", flush=True)
    start, others = time.monotonic(), seconds_of_other_programs()
    importlib.import_module(f"part_{part}").run()
    cores = (seconds_of_other_programs() - others) / (time.monotonic() - start)
    if cores > BUSY and part != "page":  # Chromium's processes are not ours to wait for, so they would count
        print(f"Other programs kept {cores:.1f} of {os.cpu_count()} cores busy, so these figures may mislead.")


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"the parts are: {' '.join(PARTS)}")
    for name in sys.argv[1:] or [part for part in PARTS if part != "million"]:
        run(name)

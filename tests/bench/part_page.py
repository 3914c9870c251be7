"""The report page in Chromium, without a GPU, on a profile of 100,000 paths."""
import json
import shutil
import tempfile
from pathlib import Path

from bench.figures import Target, show
from support import harness

RANKS, PATHS = 4, 100_000
FRAME_MS = 1000 / 60
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")


def measure(file):
    command = ["node", harness.SOURCE / "tests/browser/measure.js", file]
    return json.loads(harness.run(command, env={"NESTLOG_CHROMIUM": CHROMIUM}, timeout=900).stdout)


def run():
    if not CHROMIUM:
        print("not measured: there is no chromium on the PATH")
        return
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as folder:
        files = [Path(folder) / name for name in ("run.xml", "run.html")]
        harness.run([harness.BUILD / "tests/scale/simulate", RANKS, PATHS, "equal", ",".join(map(str, files))])
        show("the page's own code", len(files[1].read_bytes().partition(b"<script>")[2]) / 1e3, "kB")
        for file in files:
            ms = measure(file)
            print(f"{file.name}: {PATHS:,} paths on {RANKS} ranks, {file.stat().st_size / 1e6:.0f} MB")
            show("  from opening to drawn", (ms["parse"] + ms["draw"]) / 1e3, "s",
                 aside=f"the browser's parsing {ms['parse'] / 1e3:.1f} s, ours {ms['draw'] / 1e3:.1f} s")
            for name, work in ms["frames"].items():
                show(f"  a frame of {name}", work / FRAME_MS, "of 60 Hz", Target(at_most=1))
            for name, wait in ms["steps"].items():
                show(f"  {name}", wait / 1e3, "s")

"""`nestlog survey` on many copies of a profile of LAMMPS, and what a site's shim costs a process and a job."""
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from adapters.profiled import MELT
from bench.figures import show
from support import harness

PROFILES = 10_000


def survey(folder, outputs):
    """Its seconds, and the megabytes of its peak."""
    start = time.monotonic()
    process = subprocess.Popen([harness.NESTLOG, "survey", folder, "-o", outputs], cwd=folder.parent)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.monotonic() - start, usage.ru_maxrss / 1e3


def fill(folder, profile, first, end):
    for number in range(first, end):
        shutil.copyfile(profile, folder / f"{number}{''.join(profile.suffixes)}")


def added_ms(command, site, repeats, **options):
    """The median of the differences, with and without the site in turn."""
    def seconds(code):
        start = time.monotonic()
        harness.run(["sh", "-c", code + 'exec "$@"', "-", *command], **options)
        return time.monotonic() - start
    return 1e3 * statistics.median(seconds(site) - seconds("") for _ in range(repeats))


def run():
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as name:
        folder = Path(name)
        site = harness.run([harness.NESTLOG, "env", "-o", folder / "lammps.xml.gz"]).stdout
        show("added to a process without MPI", added_ms(["true"], site, 200), "ms")
        show("added to LAMMPS's melt on 2 ranks", added_ms([harness.MPIEXEC, "-n", 2, *MELT], site, 21), "ms")
        show("its profile", (folder / "lammps.xml.gz").stat().st_size / 1e3, "kB")
        many = folder / "site"
        many.mkdir()
        fill(many, folder / "lammps.xml.gz", 0, PROFILES)
        seconds, _ = survey(many, "survey.txt,survey.csv,survey.html")
        show("a survey of 10,000 profiles", seconds, "s", at_most=10)
        fill(many, folder / "lammps.xml.gz", PROFILES, 10 * PROFILES)
        more_seconds, megabytes = survey(many, "survey.txt,survey.csv,survey.html")
        show("of ten times as many", more_seconds / seconds, "times", aside=f"{more_seconds:.1f} s, {megabytes:.0f} MB")

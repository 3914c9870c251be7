"""`nestlog survey` on many copies of a profile of LAMMPS, and what a site's shim costs a process and a job."""
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from adapters.profiled import MELT
from bench.figures import Target, seconds, show, show_repeated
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


def show_added(name, command, site):
    def ms(code):
        return 1e3 * seconds(["sh", "-c", code + 'exec "$@"', "-", *command])
    show_repeated(lambda: {(name, "ms"): ms(site) - ms("")})


def run():
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as name:
        folder = Path(name)
        site = harness.run([harness.NESTLOG, "env", "-o", folder / "lammps.xml.gz"]).stdout
        show_added("added to a process without MPI", ["true"], site)
        show_added("added to LAMMPS's melt on 2 ranks", [harness.MPIEXEC, "-n", 2, *MELT], site)
        show("its profile", (folder / "lammps.xml.gz").stat().st_size / 1e3, "kB")
        many = folder / "site"
        many.mkdir()
        fill(many, folder / "lammps.xml.gz", 0, PROFILES)
        first_seconds, _ = survey(many, "survey.txt,survey.csv,survey.html")
        show("a survey of 10,000 profiles", first_seconds, "s", Target(at_most=10))
        fill(many, folder / "lammps.xml.gz", PROFILES, 10 * PROFILES)
        more_seconds, megabytes = survey(many, "survey.txt,survey.csv,survey.html")
        show("of ten times as many", more_seconds / first_seconds, "times",
             aside=f"{more_seconds:.1f} s, {megabytes:.0f} MB")

"""Records the profiles behind the manual's pasted output, for the pages that are named or else for all.

    cd tests && NESTLOG_BUILD=$PWD/../build/demo python3 -m docs.record [PAGE...]

It runs a page's commands until no rank has lacked a core, so it needs two idle ones. test_output.py then prints what to
paste. The README's picture is the page of lmp.xml.gz, and the timeline's is that of uneven.xml.gz.
"""
import gzip
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from docs import manual
from support.harness import NESTLOG, SOURCE

MOST_WITHOUT_A_CORE = 0.005  # of the run; under --stacks, our own thread takes a little
ATTEMPTS = 20
ENVIRONMENT = {**os.environ, "PATH": f"{NESTLOG.parent}:/usr/bin:{os.environ['PATH']}", "OMP_NUM_THREADS": "1",
               "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def read(file):
    return (gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()).decode()


def had_cores(xml):
    summary = ElementTree.fromstring(xml).find("summary")
    return int(summary.get("no-core")) <= MOST_WITHOUT_A_CORE * int(summary.get("elapsed"))


def anonymous(xml, folder):
    """Without the page, and without the names and paths of this machine."""
    xml = re.sub(r"<\?xml-stylesheet.*\n", "", xml).partition("</nodes>")[0] + "</nodes>\n</nestlog>\n"
    xml = re.sub(r'((?:kind="host"|<host) name)="[^"]*"', r'\1="node1"', xml)
    xml = re.sub(r'(kind="user" name| user)="[^"]*"', r'\1="user"', xml)
    return xml.replace(f"{SOURCE}/", "").replace(f"{folder}/examples", "examples").replace(str(folder), "/scratch")


def attempt(commands, folder):
    """The profiles that the commands with pasted output read, by the names to store them under."""
    manual.furnish(folder)
    script = "\n".join(command for command, _ in commands)
    subprocess.run(["bash", "-ec", script], cwd=folder, env=ENVIRONMENT, check=True, capture_output=True)
    profiles = {}
    for word in {word for command, pasted in commands if pasted for word in command.split()[2:]}:
        for file in folder.glob(word):
            if file.is_dir():
                profiles.update({f"{word}/{i}.xml": read(each) for i, each in enumerate(sorted(file.iterdir()))})
            elif file.suffix == ".xml":
                profiles[file.name] = read(file)
    return {name: anonymous(xml, folder) for name, xml in profiles.items()}


def record(page):
    commands = manual.commands(page)
    while commands and not commands[-1][1]:
        commands.pop()
    for _ in range(ATTEMPTS):
        with tempfile.TemporaryDirectory() as folder:
            profiles = attempt(commands, Path(folder))
        if all(map(had_cores, profiles.values())):
            break
    else:
        sys.exit(f"{page.name}: the ranks lacked cores in every attempt")
    for name, xml in profiles.items():
        stored = manual.PROFILES / f"{name}.gz"
        stored.parent.mkdir(parents=True, exist_ok=True)
        stored.write_bytes(gzip.compress(xml.encode(), mtime=0))


if __name__ == "__main__":
    for page in manual.PAGES:
        if page.name in sys.argv[1:] or not sys.argv[1:]:
            record(page)

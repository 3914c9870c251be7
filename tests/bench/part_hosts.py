"""The reduction, the alignment of timelines and `status`, on 7 ranks over three hosts that hosts.sh makes."""
import re
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from bench.figures import show
from support import harness

HOSTS = Path(__file__).with_name("hosts.sh")
RANKS, PHASES = 7, 100


def check(name, found, expected):
    print(f"{name}: {'as expected' if found == expected else f'WRONG: {found}'}", flush=True)


def disagreement_us(report):
    """For how long, at each change of phase, some ranks seem to work while others wait."""
    timeline = report.find("run/timeline")
    counts = zip(timeline.get("waiting").split(), timeline.get("working").split())
    return sum("0" not in pair for pair in counts) * int(timeline.get("interval")) / PHASES / 1e3


def lockstep(folder, launcher):
    harness.run([*launcher, "-n", RANKS, harness.NESTLOG, "run", "-o", folder / "run.xml", "--",
                 harness.BUILD / "tests/bench/bench_lockstep"])
    return ElementTree.parse(folder / "run.xml")


def status_of_hung_job(folder):
    nestlog, spool = f"'{harness.NESTLOG}'", f"'{folder}/spool'"
    job = (f"'{HOSTS}' -n {RANKS} {nestlog} run --spool {spool} -- '{harness.BUILD}/tests/adapters/hangs' >&2 & "
           f"until {nestlog} status {spool} 2>&1 | grep -q deadlock; do sleep 0.2; done; "
           f"{nestlog} status {spool}; kill $!; wait")
    return harness.run(["sh", "-c", job], status=None).stdout


def run():
    if harness.run(["unshare", "--net", "--time", "--fork", "true"], status=None).returncode:
        print("not measured: this user may not make namespaces")
        return
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as name:
        folder = Path(name)
        together, apart = lockstep(folder, [harness.MPIEXEC]), lockstep(folder, [HOSTS])
        check("the hosts", {fact.get("name"): fact.get("ranks") for fact in apart.iterfind("run/fact[@kind='host']")},
              {"alder": "0-2", "birch": "3-4", "cedar": "5-6"})
        check("the calls", apart.find("nodes/node[@name='work']").get("calls").split()[0], str(RANKS * PHASES // 2))
        show("ranks seem out of step, at each change", disagreement_us(apart), "us",
             aside=f"{disagreement_us(together):.0f} us on one host, where it is only their waking in turn")
        status = status_of_hung_job(folder)
        check("the waits that status names", re.findall(r"^rank (\d) waits in \w+.*? for rank (\d)", status, re.M),
              [("0", "1"), ("2", "3"), ("4", "3"), ("5", "6"), ("6", "5")])

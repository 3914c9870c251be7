"""Unchanged job scripts under a Slurm of this test's own, first without the module and then with it."""
import os
import re
import socket
import subprocess

from adapters.profiled import MELT_INPUT
from sites.cases import ALICE, BOB, PYTHON, Case, as_root, as_user
from support.harness import ENVIRONMENT, TIMEOUT

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
MpiDefault=pmix
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
CommunicationParameters=NoAddrCache
SchedulerParameters=batch_sched_delay=0
MailProg=/bin/true
TmpFS={folder}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
NodeName={host} NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=ALL Default=YES State=UP
"""
# Its own network, users and processes, all of which end with this shell.
CLUSTER = """
ip link set lo up && ip link add near type veth peer name far && ip address add 192.0.2.1/24 dev near
ip link set near up && ip link set far up
mount --bind passwd /etc/passwd && mount --bind group /etc/group || exit
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &
echo ready
read -r line
"""
SUM = """
from mpi4py import MPI
total = MPI.COMM_WORLD.allreduce(MPI.COMM_WORLD.rank + 1)
if MPI.COMM_WORLD.rank == 0:
    print("total", total, flush=True)
"""
MELT = f"lmp -in {MELT_INPUT} -log none"
JOBS = {
    "melt": ("alice", "physics", f"mpirun {MELT}"),
    "sum": ("bob", "biology", f"srun {PYTHON} ../sum.py --token hunter2"),
    "steps": ("alice", "chemistry", f"srun {MELT}\nsrun -n 1 hostname\nsrun {PYTHON} ../sum.py\nsrun -n 1 {MELT}"),
    "limit": ("bob", "biology", f"srun {PYTHON} ../forever.py"),
}
USERS = {"alice": ALICE, "bob": BOB}


def steady(output):
    """Less LAMMPS's timings, and what Slurm says if a step starts before the last is cleared away, or as it races to
    end a job."""
    output = re.sub(r"(?s)Loop time.*?Nlocal|CPU = \S+|Total wall time.*?\n", "", output)
    varying = "srun:|slurmstepd" if "TIME LIMIT" in output else r"srun: (Job \d+ step creation|Step created)"
    return [line for line in output.splitlines() if not re.match(varying, line)]


@as_root
class Slurm(Case):
    def setUp(self):
        super().setUp()
        self.installed("/usr/sbin/slurmctld", "slurmctld")
        self.installed(MELT_INPUT, "lammps-examples")
        self.lmod = self.installed("/usr/share/lmod/lmod/init/bash", "lmod")
        self.share_with_users()
        self.write("sum.py", SUM)
        self.write("forever.py", SUM + "import time\nwhile True:\n    MPI.COMM_WORLD.Barrier()\n    time.sleep(0.1)\n")
        self.write("modules/nestlog", self.code("--modulefile"))
        self.start_cluster()

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def start_cluster(self):
        self.write("slurm.conf", CONFIGURATION.format(host=socket.gethostname().split(".")[0], folder=self.folder))
        self.write("passwd", "root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n" +
                   "".join(f"{name}:x:{number}:{number}::/tmp:/bin/sh\n" for name, number in USERS.items()))
        self.write("group", "root:x:0:\n" + "".join(f"{name}:x:{number}:\n" for name, number in USERS.items()))
        for name in "state", "spool":
            (self.folder / name).mkdir()
        self.settings = {"SLURM_CONF": str(self.folder / "slurm.conf")}
        self.cluster = subprocess.Popen(
            ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", CLUSTER],
            cwd=self.folder, env={**ENVIRONMENT, **self.settings}, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(self.cluster.communicate, timeout=TIMEOUT)
        if self.cluster.stdout.readline() != b"ready\n":
            self.skipTest("this machine does not allow namespaces")
        self.eventually(lambda: self.there("sinfo", "-h", "-o", "%t", status=None), lambda state: state == "idle\n")

    def there(self, *command, **options):
        enter = ["nsenter", f"--target={self.cluster.pid}", "--net", "--mount", f"--wd={self.folder}"]
        return self.run_here(*enter, *command, env=self.settings, **options).stdout

    def submit(self, name, folder, first):
        user, account, commands = JOBS[name]
        self.write(f"{name}.sh", f"#!/bin/sh\n#SBATCH -n 2 -A {account} -t 10 -o {name}.out\n{commands}\n")
        script = f". {self.lmod}; module use $PWD/modules; {first}; cd {folder}; sbatch --parsable ../{name}.sh"
        return self.there(*as_user(USERS[user], user), "bash", "-c", script).strip()

    def test_every_job_is_in_the_survey_and_none_can_tell(self):
        ids = {}
        for folder, first in ("without", "true"), ("with", "module load nestlog"):
            (self.folder / folder).mkdir()
            os.chmod(self.folder / folder, 0o777)
            ids[folder] = {name: self.submit(name, folder, first) for name in JOBS}
        for folder in ids:
            output = self.folder / folder / "limit.out"
            self.eventually(lambda: output.exists() and "total" in output.read_text())
        for folder in ids:
            self.there("scontrol", "update", f"job={ids[folder]['limit']}", "EndTime=now+1")
        self.eventually(lambda: self.there("squeue", "-h"), lambda queue: queue == "", pause=0.5)

        for name in JOBS:
            self.assertEqual(steady(self.read(f"with/{name}.out")), steady(self.read(f"without/{name}.out")))
        self.assertIn("DUE TO TIME LIMIT", self.read("with/limit.out"))
        self.assertCountEqual(os.listdir(self.folder / "with"), [f"{name}.out" for name in JOBS])
        job = ids["with"]
        self.assertCountEqual(self.runs("user", "account", "job", "step", "program", "ranks", "ending"), [
            ("alice", "physics", job["melt"], "", "lmp", "2", ""),
            ("bob", "biology", job["sum"], "0", "python3 sum.py", "2", ""),
            ("alice", "chemistry", job["steps"], "0", "lmp", "2", ""),
            ("alice", "chemistry", job["steps"], "2", "python3 sum.py", "2", ""),
            ("alice", "chemistry", job["steps"], "3", "lmp", "1", ""),
            ("bob", "biology", job["limit"], "0", "python3 forever.py", "2", "SIGTERM")])

"""The other hosts of a job, which Open MPI reaches over ssh with hardly any of the environment."""
import re

from adapters.profiled import SOURCES
from sites.cases import Case, as_root

# In place of ssh. Each host has a name and a temporary folder of its own, on one private network.
SSH = """#!/bin/sh
host=$1; shift; mkdir -p {0}/$host
exec env -i PATH="$PATH" HOME={0} TMPDIR={0}/$host unshare --uts sh -c "hostname $host; $*"
"""
NETWORK = ("ip link set lo up && ip link add near type veth peer name far && ip address add 192.0.2.1/24 dev near && "
           'ip link set near up && ip link set far up && exec "$@"')
# Open MPI sets ssh's process group on both sides of the fork, and complains if the child's exec comes first.
LOST_RACE = r".* plm:[rs]sh: Warning: setpgid\(\d+,\d+\) failed in parent .*\n"


class Launcher:
    def setUp(self):
        super().setUp()
        if self.run_here("unshare", "--net", "--uts", "sh", "-c", NETWORK, "-", "true", status=None).returncode:
            self.skipTest("this machine does not allow namespaces")
        self.mpirun, compiler = self.tools()
        self.plain = self.compile(compiler, SOURCES / "plain.c")
        (self.folder / "agent").write_text(SSH.format(self.folder))
        (self.folder / "agent").chmod(0o755)

    def launch(self, *words, **env):
        command = [self.mpirun, "--mca", "plm_rsh_agent", self.folder / "agent", "--host", "alder,birch", *words]
        result = self.job(*command, ranks=None, before=["unshare", "--net", "sh", "-c", NETWORK, "-"],
                          env={"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo", "MINE": "kept", **env})
        result.stderr = re.sub(LOST_RACE, "", result.stderr)
        return result

    def test_they_get_the_site_however_the_user_passes_variables(self):
        (self.folder / "tune").write_text("-x MINE\n")
        for passing in ["-x", "MINE"], ["--mca", "mca_base_env_list", "MINE"], ["--tune", self.folder / "tune"]:
            result = self.launch(*passing, "sh", "-c", f"echo $MINE; exec {self.plain}")
            self.assertEqual((sorted(result.stdout.split()), result.stderr), (["2", "kept", "kept"], ""))
        self.assertEqual(self.runs("recorded_ranks"), [("2",)] * 3)

    def test_each_program_of_a_job_gets_it(self):
        self.assert_untouched(self.launch("-n", 1, self.plain, ":", "--host", "birch", "-n", 1, self.plain), "2\n")
        self.assertEqual(self.runs("recorded_ranks"), [("2",)])

    def test_a_user_who_opts_out_takes_only_that_along(self):
        result = self.launch("sh", "-c", "echo $NESTLOG $LD_PRELOAD", NESTLOG="off")
        self.assert_untouched(result, "off\noff\n")


@as_root
class OpenMpi4(Launcher, Case):
    def tools(self):
        return self.installed("/usr/bin/mpirun.openmpi", "openmpi-bin"), "mpicc.openmpi"


@as_root
class OpenMpi5(Launcher, Case):
    def tools(self):
        return self.conda("openmpi") / "bin/mpirun", self.conda("openmpi") / "bin/mpicc"

"""The same sources, built for this machine and for the emulated one. `./dev test arm` runs this."""
import shlex
import shutil
import tempfile
from pathlib import Path

from adapters.profiled import MELT, figures
from support import harness
from support.harness import SOURCE

ON_TWO_RANKS = ["mpirun", "-n", 2]


class Machine:
    def __init__(self, name, build, prefix, launcher, folder):
        self.name, self.build, self.prefix, self.launcher, self.folder = name, build, prefix, launcher, folder
        self.nestlog = build / "bin/nestlog"

    def run(self, *commands):
        """In one go, since the emulated machine has to boot. The console is its only output."""
        settings = {name: value for name, value in harness.ENVIRONMENT.items() if name.startswith(("OMPI_", "OMP_"))}
        script = " && ".join(shlex.join(map(str, command)) for command in [["cd", self.folder], *commands])
        harness.run([*self.launcher, "env", *(f"{name}={value}" for name, value in settings.items()), "sh", "-c",
                     script], timeout=900)

    def profile(self, name, *command, flags=()):
        return [*ON_TWO_RANKS, self.nestlog, "run", "--stacks", "-o", f"{name}.xml,{name}.csv", *flags, "--", *command]


class Both(harness.Case):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=SOURCE / "build/arm"))  # where both can see it
        self.addCleanup(shutil.rmtree, self.folder)
        self.machines = [
            Machine("here", harness.BUILD, "", [], self.folder),
            Machine("arm", SOURCE / "build/aarch64", "aarch64-linux-gnu-", [SOURCE / "tests/arm/machine.sh", "run"],
                    self.folder)]
        self.pairs = [self.machines, self.machines[::-1]]

    def mpi_calls(self, name):
        return {path: figures(row) for path, row in self.paths(f"{name}.csv").items()
                if path.rpartition("/")[2].startswith("MPI_")}

    def test_an_optimised_program_has_the_same_paths_and_counts(self):
        for machine in self.machines:
            machine.run(machine.profile(machine.name, machine.build / "tests/stacks/callers"))
            self.assertGreater(int(self.paths(f"{machine.name}.csv")["solve/kernel"]["samples"]), 0)
        self.assertEqual(self.mpi_calls("arm"), self.mpi_calls("here"))
        self.assertEqual(self.mpi_calls("arm")["main/deep/sized/exchange/MPI_Allreduce"], (200, 0, 800, 800, 200))

    def test_lammps_makes_the_same_calls_in_its_steps(self):
        """Its compilers differ in what else they inline, and in which calls they make jumps of."""
        for machine in self.machines:
            machine.run(machine.profile(machine.name, *MELT, "-screen", "none"))
        here, arm = ({path: counts[:2] for path, counts in self.mpi_calls(name).items()
                      if "Verlet::run/LAMMPS_NS::CommBrick::" in path} for name in ("here", "arm"))
        self.assertEqual(arm, here)
        self.assertGreater(len(arm), 8)

    def test_each_reads_and_merges_both_to_the_same_bytes(self):
        outputs = "xml", "csv", "txt", "folded"
        for machine in self.machines:
            machine.run(machine.profile(machine.name, machine.build / "tests/stacks/callers"))
        for machine in self.machines:
            machine.run([machine.nestlog, "merge", "--renumber", "here.xml", "arm.xml",
                         "-o", ",".join(f"by-{machine.name}.{ending}" for ending in outputs)])
        for ending in outputs:
            self.assertEqual(self.read(f"by-arm.{ending}"), self.read(f"by-here.{ending}"), ending)
        self.assert_row(self.paths("by-arm.csv")["main/reverse/exchange/MPI_Allreduce"], ranks=4, calls=800)

    def test_each_symbolizes_the_others_stripped_program(self):
        for taker, namer in self.pairs:
            program = taker.build / "tests/stacks/callers"
            self.run_here(f"{taker.prefix}strip", program, "-o", "stripped")
            taker.run(taker.profile("bare", "./stripped"))
            self.assertNotIn("main/reverse/exchange/MPI_Allreduce", self.paths("bare.csv"))
            (self.folder / taker.name).mkdir()
            shutil.copy(program, self.folder / taker.name)
            namer.run([namer.nestlog, "symbolize", "bare.xml", "--debug-dir", taker.name, "-o", "named.csv"])
            self.assert_row(self.paths("named.csv")["main/reverse/exchange/MPI_Allreduce"], calls=400)

    def test_each_recovers_the_others_killed_job(self):
        for taker, namer in self.pairs:
            job = taker.profile("none", taker.build / "tests/stacks/callers", "stuck", flags=["--spool", taker.name])
            taker.run(["sh", "-c", "! " + shlex.join(map(str, job))])
            namer.run([namer.nestlog, "recover", taker.name, "-o", "run.csv"])
            self.assert_row(self.paths()["main/forward/exchange/MPI_Allreduce"], calls=200)

"""Programs that we did not write print, write and end the same with and without us."""
import re
import shutil
from pathlib import Path

from adapters import profiled
from adapters.profiled import MELT_INPUT, SOURCES
from support.harness import NESTLOG, parse_csv, run

WAYS = {"plain": None, "run": [], "sync": ["--sync", "--spool", "../spool"]}
TUTORIALS = next(Path("/usr/share/petsc").glob("*/share/petsc/examples/src"), Path("/nowhere"))


class Transparency(profiled.Case):
    def outcome(self, way, command, steady, read, options):
        folder = self.folder / way
        folder.mkdir()
        prefix = [] if WAYS[way] is None else [NESTLOG, "run", "-o", f"../{way}.csv,../{way}.xml", *WAYS[way], "--"]
        result = run([*prefix, *command], cwd=folder, ranks=2, status=None, **options)
        return {"status": result.returncode, "stdout": steady(result.stdout), "stderr": result.stderr,
                "files": {file.name: read(file) for file in folder.iterdir()}}

    def assert_same(self, command, recorded, steady=str, read=Path.read_bytes, **options):
        """`steady` leaves out what differs between any two runs. `recorded` is a name that both ranks must have."""
        plain, *others = (self.outcome(way, command, steady, read, options) for way in WAYS)
        self.assertEqual(others, [plain, plain])
        for way in "run", "sync":
            ranks = [row["ranks"] for row in parse_csv(self.read(f"{way}.csv")) if row["path"].endswith(recorded)]
            self.assertIn("2", ranks)
        self.assertEqual(list((self.folder / "spool").iterdir()), [])
        return plain

    def tutorial(self, name):
        source = self.installed(TUTORIALS / name, "libpetsc3.18-dev-examples")
        flags = self.run_here("pkg-config", "--cflags", "--libs", "PETSc", "hdf5-openmpi").stdout.split()
        return self.compile("mpicc.openmpi", source, *flags, "-lm")

    def test_lammps(self):
        script = self.installed(MELT_INPUT, "lammps-examples").read_text() + "\nwrite_dump all atom melt.dump\n"
        (self.folder / "in.melt").write_text(script)
        plain = self.assert_same([shutil.which("lmp"), "-in", "../in.melt", "-log", "none"], "MPI_Send",
                                 lambda text: re.search(r"(?ms)^ *Step .*?^Loop time", text)[0])
        self.assertEqual((plain["status"], list(plain["files"])), (0, ["melt.dump"]))

    def test_a_petsc_tutorial(self):
        command = [self.tutorial("ksp/ksp/tutorials/ex2.c"), "-ksp_monitor", "-ksp_view_solution", "binary:x.bin"]
        self.assertIn("x.bin", self.assert_same(command, "KSPSolve")["files"])

    def test_a_petsc_tutorial_that_fails(self):
        command = [self.tutorial("ksp/ksp/tutorials/ex2.c"), "-ksp_type", "none such", "-error_output_none"]
        statuses = {self.outcome(way, command, str, Path.read_bytes, {})["status"] for way in WAYS}
        self.assertEqual(len(statuses - {0}), 1, statuses)
        self.assertNotIn(0, statuses)

    def test_a_program_that_writes_parallel_hdf5(self):
        dump = self.installed("/usr/bin/h5dump", "hdf5-tools")
        plain = self.assert_same([self.tutorial("vec/vec/tutorials/ex19.c")], "MPI_File_open",
                                 read=lambda file: run([dump, file.name], cwd=file.parent).stdout)
        self.assertEqual(plain["status"], 0)
        self.assertIn("DATASET", plain["files"]["ex19.h5"])

    def check_mpi4py(self, name):
        prefix = self.conda(name)
        script = "from mpi4py import MPI, bench; bench.helloworld(MPI.COMM_WORLD)\n" + (SOURCES / "sum.py").read_text()
        plain = self.assert_same([prefix / "bin/python", "-c", script], "MPI_Sendrecv",
                                 lambda text: sorted(text.splitlines()), mpiexec=prefix / "bin/mpiexec")
        self.assertEqual((plain["status"], plain["stdout"][0]), (0, "2 2"))
        self.assertIn("I am process 1 of 2", plain["stdout"][2])

    def test_condas_mpi4py_on_open_mpi_5(self):
        self.check_mpi4py("openmpi")

    def test_condas_mpi4py_on_mpich(self):
        self.check_mpi4py("mpich")

"""Adapters that are left out."""
from adapters import profiled
from adapters.profiled import PROGRAMS
from support.harness import BUILD, NESTLOG, said

TRACES = {"mpi": "libnestlog-mpi", "petsc": "libnestlog-petsc", "kokkos": "libnestlog-kokkos",
          "openmp": "libnestlog-openmp", "nvtx": "libnestlog-nvtx"}


class Without(profiled.Case):
    def attached(self, *flags, **env):
        listed = self.run_here(NESTLOG, "run", *flags, "env", env=env).stdout
        return {name for name, trace in TRACES.items() if trace in listed}

    def test_each_can_be_left_out_however_it_is_typed(self):
        built = self.attached()
        self.assertLessEqual({"mpi", "kokkos", "openmp"}, built)
        for name in TRACES:
            self.assertEqual(self.attached("--without", name), built - {name})
        self.assertEqual(self.attached("--without", " MPI, Kokkos ,", "--without=openmp"), built & {"petsc", "nvtx"})
        self.assertEqual(self.attached(NESTLOG_WITHOUT="petsc nvtx\r\n"), built - {"petsc", "nvtx"})

    def test_off_attaches_no_tool(self):
        self.assertEqual(self.attached(NESTLOG="off"), {"mpi"})

    def test_a_script_may_leave_one_out_later(self):
        for setting in "NESTLOG=off", "NESTLOG_WITHOUT=kokkos,openmp":
            for flags in [], ["--without", "mpi"]:
                self.assertEqual(self.profile("env", setting, PROGRAMS / "kokkos_protocol", "tool", flags=flags).stdout,
                                 "no tool\n0 fences\n")
            self.assertEqual(self.profile("env", setting, PROGRAMS / "openmp_protocol").stdout, "no tool\n")
        self.assertEqual(self.files(), [])

    def test_a_wrong_name_is_refused(self):
        self.assertEqual(said(self.run_here(NESTLOG, "run", "--without", "mpi,omp", "echo", status=2)),
                         ['--without needs a list of mpi, petsc, kokkos, openmp and nvtx, not "mpi,omp"'])
        self.assertEqual(said(self.profile(PROGRAMS / "plain", ranks=1, env={"NESTLOG_WITHOUT": "mpi,omp"})), [
            "NESTLOG_WITHOUT=mpi,omp is ignored: it must be a list of mpi, petsc, kokkos, openmp and nvtx"])

    def test_without_mpi_the_programs_marks_are_still_merged(self):
        self.profile(BUILD / "bin/hello", flags=["--without", "mpi"], ranks=2)
        self.assertEqual({row["ranks"] for row in self.paths().values()}, {"2"})
        self.assertNotIn("MPI_", self.read("run.csv"))

    def test_petsc_and_mpi_go_without_each_other(self):
        program = self.program("petsc_solve", "needs PETSc")
        for name, gone, kept in ("mpi", "MPI_", "KSPSolve"), ("petsc", "KSPSolve", "MPI_"):
            self.assertEqual(self.profile(program, flags=["--without", name], ranks=2).stderr, "")
            self.assertEqual([text in self.read("run.csv") for text in (gone, kept)], [False, True])

"""One install, and programs of every family of MPI, of none that it knows, and of several PETScs."""
import re
import shutil
import sys
from pathlib import Path

from adapters import profiled
from adapters.profiled import PROGRAMS, SOURCES, figures
from support import harness
from support.harness import NESTLOG, SOURCE, said

DEBIAN = {"openmpi": "Open MPI", "mpich": "MPICH"}
SERIAL_TOOL = '#include <stdio.h>\nint MPI_Init();\nint main(void) { return MPI_Init(0, 0) | !puts("ran"); }'


class Families(profiled.Case):
    def debian(self, name, source="plain.c"):
        """The program, and the options to run it with."""
        return self.compile(self.debian_mpicc(name), SOURCES / source), {"mpiexec": f"mpiexec.{name}"}

    def assert_plain_is_recorded(self, program, **options):
        result = self.profile(program, ranks=2, **options)
        self.assertEqual((result.stdout, result.stderr), ("2\n", ""))
        self.assertEqual(figures(self.paths()["MPI_Waitall"]), (30000, 0, 0, 90000, 0))

    def test_both_of_debians_are_recorded(self):
        for name in DEBIAN:
            program, options = self.debian(name)
            self.assert_plain_is_recorded(program, **options)

    def test_the_standard_abi_is_recorded(self):
        prefix = self.conda("mpich")
        program = self.compile(prefix / "bin/mpicc_abi", SOURCES / "plain.c", f"-Wl,-rpath,{prefix}/lib")
        self.assert_plain_is_recorded(program, mpiexec=prefix / "bin/mpiexec")

    def test_a_marked_program_of_either_family_links_the_same_library(self):
        library = harness.BUILD / "lib"
        for name in DEBIAN:
            program = self.compile(self.debian_mpicc(name), harness.SOURCE / "examples/hello.c",
                                   f"-I{harness.SOURCE}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-lnestlog")
            self.run_here(program, ranks=2, mpiexec=f"mpiexec.{name}", env={"NESTLOG_OUTPUT": f"{name}.csv"})
            self.assert_row(self.paths(f"{name}.csv")["step"], ranks=2)

    def test_without_its_adapter_a_program_runs_as_ever_with_one_line(self):
        nestlog = self.install("prefix")
        for name, title in DEBIAN.items():
            program, options = self.debian(name)
            next(nestlog.parent.parent.glob(f"lib*/nestlog/mpi-{name}.so")).unlink()
            result = self.profile(program, 7, nestlog=nestlog, ranks=2, status=7, **options)
            line, = said(result)
            self.assertRegex(line, f"^plain runs, but its MPI calls are not recorded: .* no adapter .* {title}")
            self.assertEqual((result.stdout, self.files()), ("2\n", ["plain", "prefix"]))
            self.assertIn("would not be recorded", self.run_here(nestlog, "doctor", "--", program).stdout)

    def test_neighbours_that_are_nobody_are_not_counted(self):
        program, options = self.debian("mpich", "hazards.c")
        self.profile(program, "nobody", ranks=1, **options)
        self.assertEqual(figures(self.paths()["MPI_Neighbor_alltoall"]), (1, 0, 4, 4, 0))

    def test_a_serial_tool_on_stubs_runs(self):
        self.installed("/usr/include/mumps_seq/mpi.h", "libmumps-seq-dev")
        (self.folder / "in_c.c").write_text(SERIAL_TOOL)
        (self.folder / "in_fortran.f90").write_text("call mpi_init(i)\nprint '(a)', 'ran'\nend")
        for compiler, source in ("cc", "in_c.c"), ("gfortran", "in_fortran.f90"):
            tool = self.compile(compiler, source, "-lmpiseq_seq")
            result = self.profile("sh", "-c", '"$0"; "$1"', tool, PROGRAMS / "plain", ranks=1)
            self.assertEqual((result.stdout, said(result)), (
                "ran\n1\n", [f"{tool.name} runs, but its MPI calls are not recorded: it has stubs in place of an MPI"]))

    def test_an_unknown_mpi_gets_its_calls_untouched(self):
        (self.folder / "strange.c").write_text(
            'int PMPI_Initialized(int *flag) { *flag = 1; return 0; }\nint MPI_Init() { return 0; }\n'
            'int PMPI_Get_library_version(char *text) { __builtin_strcpy(text, "Strange 9"); return 0; }\n'
            'long MPI_Send(long a, long b, long c, long d, long e, long f) { return a + b + c + d + e + f; }\n')
        (self.folder / "user.c").write_text(
            '#include <stdio.h>\nint MPI_Init();\nlong MPI_Send(long, long, long, long, long, long);\n'
            'int main(void) { MPI_Init(); printf("%lx", MPI_Send(1L << 40, 1, 2, 1L << 36, 4, 1L << 60)); }')
        library = self.compile("cc", "strange.c", "-shared", "-fPIC")
        result = self.profile(self.compile("cc", "user.c", library))
        self.assertEqual(result.stdout, "1000011000000007")
        self.assertRegex(result.stderr, "^nestlog: user runs, .* Strange 9; see nestlog doctor\n$")

    def test_mpi_that_is_reached_through_a_handle_gets_one_line(self):
        script = "import ctypes, sys; mpi = ctypes.CDLL(sys.argv[1], 256); mpi.MPI_Init(None, None); mpi.MPI_Finalize()"
        line, = said(self.profile(sys.executable, "-c", script, self.mpi_of(PROGRAMS / "plain"), ranks=2))
        self.assertIn("wrote no profile: it reached MPI through a handle from dlopen", line)

    def test_a_rank_that_does_not_write_never_loads_libxml2(self):
        self.run_here(NESTLOG, "run", "-o", "run.xml", PROGRAMS / "plain", ranks=2,
                      env={"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": "loaded"})
        opened = [file for file in self.folder.glob("loaded.*")
                  if re.search("opening file=.*libxml2", file.read_text())]
        self.assertEqual(len(opened), 1)
        self.assertNotIn("libxml2", self.run_here("ldd", harness.BUILD / "lib/libnestlog.so").stdout)

    def test_the_fortran_names_of_open_mpi_6_are_wrapped(self):
        library = self.program("libdescriptor_routines.so", "needs a build with Open MPI")
        self.profile(PROGRAMS / "host", library, "gather_in_each_form", ranks=1)
        self.assertEqual(figures(self.paths()["MPI_Allgather"]), (3, 0, 36, 36, 0))

    def test_the_adapter_compiles_for_fortran_integers_of_8_bytes(self):
        self.debian("openmpi")
        header = Path(self.run_here("mpicc.openmpi", "--showme:incdirs").stdout.split()[0]) / "mpi.h"
        wide = header.read_text().replace("#define ompi_fortran_integer_t int", "#define ompi_fortran_integer_t long")
        self.assertIn("ompi_fortran_integer_t long", wide)
        (self.folder / "mpi.h").write_text(wide)
        adapter = harness.SOURCE / "src/adapters/mpi"
        self.run_here(sys.executable, "-B", adapter / "table/generate.py", "openmpi", "wrappers.c")
        self.run_here("cc", "-fsyntax-only", "-Wall", "-Werror", "-D_GNU_SOURCE", "-DNL_FAMILY=NL_OPEN_MPI", "-I.",
                      f"-I{header.parent}", f"-I{harness.SOURCE}/src", f"-I{harness.SOURCE}/include", "wrappers.c",
                      *adapter.glob("*.c"))


class Petscs(profiled.Case):
    def build(self, prefix, compiler, library="-lpetsc"):
        return self.compile(compiler, SOURCES / "petsc_counts.c", f"-I{prefix}/include", f"-I{harness.SOURCE}/include",
                            f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", library)

    def assert_counts(self, program, **options):
        result = self.profile(program, ranks=2, **options)
        self.assertEqual((result.stdout, result.stderr), ("3\n", ""))
        self.assert_row(self.paths()["Stage/work"], calls=6, ranks=2)

    def test_a_later_petsc_on_another_mpi_is_recorded(self):
        prefix = self.conda("openmpi")
        self.assert_counts(self.build(prefix, prefix / "bin/mpicc"), mpiexec=prefix / "bin/mpiexec")

    def test_a_complex_petsc_is_recorded_by_the_adapter_of_a_real_one(self):
        prefix = next(Path("/usr/lib/petscdir").glob("*/*-complex"), "/nowhere")
        self.installed(prefix, "libpetsc-complex-dev")
        self.assert_counts(self.build(prefix, "mpicc.openmpi", "-lpetsc_complex"))

    def test_a_complex_petsc_with_log_handlers_is_recorded_by_its_own_adapter_and_no_other(self):
        prefix = self.conda("complex")
        program, options = self.build(prefix, prefix / "bin/mpicc"), {"mpiexec": prefix / "bin/mpiexec"}
        self.assert_counts(program, **options)
        nestlog = self.install("prefix")
        next(nestlog.parent.parent.glob("lib*/nestlog/petsc-3.24*")).unlink()
        result = self.profile(program, nestlog=nestlog, ranks=2, **options)
        line, = said(result)
        self.assertRegex(line, "^PETSc's events are not recorded")
        self.assertEqual((result.stdout, self.calls()["MPI_Finalize"]), ("3\n", 2))


class Doctor(profiled.Case):
    def doctor(self, *words, **options):
        return self.run_here(NESTLOG, "doctor", *words, **options)

    def test_it_lists_the_adapters(self):
        self.debian_mpicc("mpich")
        self.assertRegex(self.doctor().stdout,
                         r"MPI +Open MPI\n +MPICH and those with its ABI\n(.*\n)+ +PETSc +PETSc 3")

    def test_it_names_a_programs_mpi_and_petsc_and_does_not_run_it(self):
        result = self.doctor("--", self.program("petsc_solve", "needs a PETSc"), "-its", "-own")
        self.assertRegex(result.stdout, r"would load\n +MPI +Open MPI v.*libmpi.so.*\n +its calls would be recorded\n"
                                        r" +PETSc +Petsc .*libpetsc.*\n"
                                        r" +its stages, events and flops would be recorded\n")

    def test_it_asks_a_python_what_mpi4py_would_load(self):
        prefix = self.conda("mpich")
        self.assertRegex(self.doctor(prefix / "bin/python").stdout,
                         f"MPI +MPICH Version.*{prefix.resolve()}/lib/libmpi.*\n +its calls would be recorded")

    def test_a_program_without_mpi_a_missing_one_and_a_slip_are_named(self):
        result = self.doctor("true", env={"NESTLOG_OUTPUTS": "a"})
        self.assertIn("none at its start", result.stdout)
        self.assertRegex(result.stderr, "NESTLOG_OUTPUTS .* NESTLOG_OUTPUT\n")
        self.assertEqual(said(self.doctor("$(absent)", status=2)), ["cannot find the program $(absent)"])


class OpenMpi6(profiled.Case):
    def test_its_header_is_not_taken_for_that_of_the_standard_abi(self):
        """It has the standard ABI's macro, as -1."""
        compiler = shutil.which("mpicc.openmpi") or self.skipTest("needs Debian's Open MPI")
        sources = [*(SOURCE / "src/adapters/mpi").glob("*.c"), SOURCE / "src/bindings/communicators.c"]
        flags = ["-D_GNU_SOURCE", "-DNL_FAMILY=NL_OPEN_MPI", "-I", SOURCE / "src", "-I", SOURCE / "include"]
        texts = [self.run_here(compiler, "-E", "-P", *flags, *macro, *sources).stdout
                 for macro in ([], ["-DMPI_ABI_VERSION=-1"])]
        self.assertTrue(texts[0] == texts[1])

"""Builds that a user makes of the sources: inside another project, static, and with other tools."""
import shutil

from install.user import EXAMPLES, LIBDIR, UserCase, install
from support.harness import BUILD, SOURCE

QUICK = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-O0"]
LEAN = [*QUICK, "-DBUILD_TESTING=OFF", "-DNESTLOG_EXAMPLES=OFF", "-DNESTLOG_WERROR=ON",
        "-DNESTLOG_FIND_MPIS=OFF", f"-DCMAKE_INSTALL_LIBDIR={LIBDIR}", f"-DNESTLOG_FORTRAN={'Fortran' in EXAMPLES}"]


class FromSource(UserCase):
    def repository(self):
        """Of the files as they are now, committed or not."""
        if not shutil.which("git"):
            self.skipTest("git is not installed")
        copy = self.folder / "repository"
        made = shutil.ignore_patterns(".git", "build", "build-*", BUILD.name, "node_modules")
        shutil.copytree(SOURCE, copy, ignore=made)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        for command in ["init", "--initial-branch=main"], ["add", "."], ["commit", "--no-verify", "-m", "All"]:
            self.run_here("git", "-C", copy, *identity, *command)
        return copy.as_uri()

    def test_fetch_content_serves_every_language_and_adds_no_tests_or_examples(self):
        self.check_cmake(list(EXAMPLES), f"-DURL={self.repository()}", *QUICK, *self.definitions("MPI"))
        built = {path.name for path in (self.folder / "-".join(EXAMPLES) / "_deps/nestlog-build").iterdir()}
        self.assertEqual(built & {"src", "tests", "examples"}, {"src"})

    def test_fetch_content_serves_a_static_project_without_c(self):
        if "CXX" not in EXAMPLES:
            self.skipTest("this build has no C++ compiler")
        self.check_cmake(["CXX"], f"-DURL={self.repository()}", "-DBUILD_SHARED_LIBS=OFF", *self.definitions("MPI"))

    def check_installed(self, *options):
        self.cmake_build(SOURCE, "build", *LEAN, *self.definitions("MPI"), *options)
        self.prefix = install(self.folder / "build", self.folder / "prefix")
        self.check_pkg_config()
        self.check_cmake_package()
        self.check_command()

    def test_a_static_build_by_clang_without_papi_installs_and_links(self):
        self.use(CMAKE_C_COMPILER="clang", CMAKE_CXX_COMPILER="clang++")
        self.check_installed("-DBUILD_SHARED_LIBS=OFF", "-DNESTLOG_PAPI=OFF")

    def test_a_build_with_mpich_installs_and_links(self):
        self.use(MPI_C_COMPILER="mpicc.mpich", MPI_Fortran_COMPILER="mpif90.mpich", MPIEXEC_EXECUTABLE="mpiexec.mpich")
        self.check_installed("-DNESTLOG_PYTHON=OFF", "-DTRILINOS_INCLUDE_DIR=OFF")

    def test_the_command_builds_without_mpi_and_zlib(self):
        self.cmake_build(SOURCE, "build", "-DNESTLOG_LIBRARY=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON",
                         "-DNESTLOG_ZLIB=OFF", *QUICK)
        command = install(self.folder / "build", self.folder / "prefix") / "bin/nestlog"
        self.assertEqual(self.run_here(command, "convert", "-", "-o", "folded:-", stdin=b"a 1").stdout,
                         "Main Stage;a 1\n")
        self.assertIn("has no zlib", self.run_here(command, "convert", "-", "-o", "a.xml.gz", status=2).stderr)
        self.assertIn("built without zlib", self.run_here(command, "show", "-", stdin=b"\x1f\x8b", status=2).stderr)

    def test_a_petsc_whose_prefix_holds_another_mpi_is_left_out(self):
        prefix = self.folder / "petsc"
        (prefix / "lib/pkgconfig").mkdir(parents=True)
        (prefix / "lib/pkgconfig/PETSc.pc").write_text(
            f"Name: PETSc\nDescription: -\nVersion: 3.99\nCflags: -I{prefix}\n")
        (prefix / "mpi.h").write_text("#define THEIRS\n")
        (prefix / "petscsys.h").write_text("#include <mpi.h>\n#ifndef THEIRS\n#error\n#endif\n"
                                           "#define PETSC_USE_LOG\n")
        result = self.configure(SOURCE, "build", *LEAN, *self.definitions("MPI"), f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn("no PETSc adapter, because PETSc 3.99 was built with another MPI", result.stdout)

    def test_two_mpis_are_never_mixed(self):
        if "Fortran" not in EXAMPLES:
            self.skipTest("this build has no Fortran")
        self.use(MPI_C_COMPILER="mpicc.mpich", MPI_Fortran_COMPILER="mpif90.openmpi")
        result = self.configure(SOURCE, "build", *LEAN, *self.definitions("MPI"))
        self.assertIn("belong to different MPIs", result.stdout)

"""What `cmake --install` gives."""
import re
import sys

from install.user import LIBDIR, UserCase, install
from support.harness import BUILD, SOURCE

EXPORTS = (SOURCE / "tests/install/exports.txt").read_text().split()


class Installed(UserCase):
    def setUp(self):
        super().setUp()
        self.prefix = install(BUILD, self.folder / "prefix")

    def library(self):
        library = self.prefix / LIBDIR / "libnestlog.so"
        if not library.exists():
            self.skipTest("this build is static")
        return library

    def test_programs_build_with_pkg_config(self):
        self.check_pkg_config()

    def test_programs_build_with_the_cmake_package(self):
        self.check_cmake_package()

    def test_programs_build_with_clang(self):
        self.use(CMAKE_C_COMPILER="clang", CMAKE_CXX_COMPILER="clang++")
        self.check_pkg_config()

    def test_the_library_exports_exactly_the_list(self):
        """A name may be added to exports.txt, but never taken out: programs are linked against it."""
        symbols = self.run_here("nm", "--dynamic", "--defined-only", "--format=posix", self.library()).stdout
        self.assertEqual(sorted(line.split()[0] for line in symbols.splitlines()), EXPORTS)

    def test_the_library_has_a_version_in_its_name(self):
        self.assertRegex(self.run_here("objdump", "-p", self.library()).stdout, r"SONAME +libnestlog\.so\.0\n")

    def test_the_library_makes_no_mpi_call_that_a_tool_would_count(self):
        symbols = self.run_here("nm", "--dynamic", "--undefined-only", self.library()).stdout
        self.assertEqual(re.findall(r"\bMPI_\w+", symbols), [])

    def test_the_library_can_be_loaded_late_and_knows_its_version(self):
        program = ("import ctypes, sys; version = ctypes.CDLL(sys.argv[1]).nestlog_version;"
                   "version.restype = ctypes.c_char_p; print(version().decode())")
        self.assertEqual(self.run_here(sys.executable, "-c", program, self.library()).stdout.split(),
                         self.flags("C", "--modversion"))

    def test_the_recording_and_reading_headers_are_strict_c_and_need_no_mpi(self):
        for header in "record.h", "profile.h":
            source = f"#include <nestlog/{header}>\n#ifdef MPI_VERSION\n#error\n#endif\n"
            result = self.run_here(self.compiler("C"), "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion",
                                   "-fsyntax-only", "-I", self.prefix / "include", "-xc", "-", stdin=source.encode())
            self.assertEqual(result.stderr, "")

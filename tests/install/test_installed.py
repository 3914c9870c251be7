"""What `cmake --install` gives."""
import re
import sys

from install.user import LIBDIR, UserCase, install
from support.harness import BUILD, SOURCE

EXPORTS = (SOURCE / "tests/install/exports.txt").read_text().split()
PARTS_OF_LIBC = {"libdl", "libpthread", "librt"}  # before glibc 2.34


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

    def test_the_cmake_package_serves_programs_that_ask_for_an_earlier_release(self):
        requests = "".join(f"find_package(nestlog {version} REQUIRED)\n" for version in ("0.1", "0.2", "0.3"))
        (self.folder / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.21)\nproject(old C)\n{requests}")
        self.configure(self.folder, "old", f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_programs_build_with_clang(self):
        self.use(CMAKE_C_COMPILER="clang", CMAKE_CXX_COMPILER="clang++")
        self.check_pkg_config()

    def test_the_library_exports_exactly_the_list(self):
        """A name may be added to exports.txt, but never taken out: programs are linked against it."""
        symbols = self.run_here("nm", "--dynamic", "--defined-only", "--format=posix", self.library()).stdout
        self.assertEqual(sorted(line.split()[0] for line in symbols.splitlines()), EXPORTS)

    def test_the_library_has_a_version_in_its_name(self):
        self.assertRegex(self.run_here("objdump", "-p", self.library()).stdout, r"SONAME +libnestlog\.so\.0\n")

    def needed(self, library):
        return set(re.findall(r"NEEDED +(?!ld-)(\S+?)\.so", self.run_here("objdump", "-p", library).stdout))

    def test_the_library_and_the_adapters_bring_no_other_into_a_program(self):
        self.assertLessEqual(self.needed(self.library()), {"libc", "libm", *PARTS_OF_LIBC})
        adapters = list(self.library().parent.glob("nestlog/*.so"))
        self.assertTrue(adapters)
        for adapter in adapters:
            self.assertLessEqual(self.needed(adapter), {"libnestlog", "libc", "libm", "libgcc_s", *PARTS_OF_LIBC})

    def test_what_is_preloaded_needs_only_the_c_library(self):
        for name in "libnestlog-mpi-preload.so", "libnestlog-petsc.so":
            for library in self.library().parent.glob(name):
                self.assertEqual(self.needed(library) - PARTS_OF_LIBC, {"libc"})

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

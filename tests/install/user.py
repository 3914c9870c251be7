"""Uses nestlog as someone outside the checkout would, with the compilers and the MPI of the build under test."""
import re
import shlex
import shutil
from pathlib import Path

from support.harness import BUILD, SOURCE, Case, run

CACHE = dict(re.findall(r"^([^#/:\n]+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
CMAKE = CACHE["CMAKE_COMMAND"]
LIBDIR = CACHE["CMAKE_INSTALL_LIBDIR"]
BUILD_TIMEOUT = 600

# The example in each language that this build has, and a path in its report.
EXAMPLES = {"C": ("hello.c", "step")}
if not CACHE["CMAKE_CXX_COMPILER"].endswith("NOTFOUND"):
    EXAMPLES["CXX"] = ("quadrature.cpp", "refine/skip")
if list(BUILD.glob("lib/libnestlog-fortran.*")):
    EXAMPLES["Fortran"] = ("heat.f90", "time steps/halo")


def install(build, prefix):
    """Moves it afterwards, so that nothing may depend on where it was put."""
    run([CMAKE, "--install", build, "--prefix", f"{prefix}-before"])
    return Path(f"{prefix}-before").rename(prefix)


class UserCase(Case):
    """Subclasses that test an installed copy set `prefix`."""

    def setUp(self):
        super().setUp()
        self.tools = dict(CACHE)
        shutil.copy(SOURCE / "tests/install/consumer/CMakeLists.txt", self.folder)
        for source, _ in EXAMPLES.values():
            shutil.copy(SOURCE / "examples" / source, self.folder)

    def use(self, **tools):
        """Replaces tools of the build under test, by their CMake names."""
        for name, program in tools.items():
            self.tools[name] = shutil.which(program) or self.skipTest(f"{program} is not installed")

    def definitions(self, family):
        names = [f"{family}_{language}_COMPILER" for language in EXAMPLES]
        return [f"-D{name}={self.tools[name]}" for name in names if name in self.tools]

    def compiler(self, language):
        """Fortran finds MPI's modules through the wrapper. The others need none."""
        return self.tools["MPI_Fortran_COMPILER" if language == "Fortran" else f"CMAKE_{language}_COMPILER"]

    def configure(self, source, build, *options):
        return self.run_here(CMAKE, "-S", source, "-B", build, "-G", CACHE["CMAKE_GENERATOR"],
                             *self.definitions("CMAKE"), *options, timeout=BUILD_TIMEOUT)

    def cmake_build(self, source, build, *options):
        self.configure(source, build, *options)
        self.run_here(CMAKE, "--build", build, "--parallel", 2, timeout=BUILD_TIMEOUT)

    def flags(self, language, *options):
        module = "nestlog-fortran" if language == "Fortran" else "nestlog"
        return shlex.split(run(["pkg-config", *options, module],
                               env={"PKG_CONFIG_PATH": str(self.prefix / LIBDIR / "pkgconfig")}).stdout)

    def link_flags(self, language):
        is_static = (self.prefix / LIBDIR / "libnestlog.a").exists()
        return self.flags(language, "--cflags", "--libs", *["--static"] * is_static)

    def assert_reports(self, language, folder):
        source, path = EXAMPLES[language]
        self.run_here(self.tools["MPIEXEC_EXECUTABLE"], "-n", 2, self.folder / folder / Path(source).stem,
                      env={"NESTLOG_OUTPUT": "run.csv"})
        self.assert_row(self.paths()[path], ranks=2)
        (self.folder / "run.csv").unlink()

    def check_pkg_config(self):
        for language, (source, _) in EXAMPLES.items():
            with self.subTest(language):
                self.run_here(self.compiler(language), source, "-o", Path(source).stem, *self.link_flags(language))
                self.assert_reports(language, ".")

    def check_command(self):
        """After check_pkg_config. The command must find the adapters in its own prefix; a static build has none."""
        if "CXX" not in EXAMPLES or not (self.prefix / LIBDIR / "libnestlog.so").exists():
            return
        self.run_here(self.tools["MPIEXEC_EXECUTABLE"], "-n", 2, self.prefix / "bin/nestlog", "run", "-o", "run.csv",
                      "--", "./quadrature")
        self.assert_row(self.paths()["refine/100 intervals/MPI_Allreduce"], ranks=2, calls=2)

    def check_cmake(self, languages, *options):
        folder = "-".join(languages)
        self.cmake_build(self.folder, folder, f"-DLANGUAGES={';'.join(languages)}", *options)
        for language in languages:
            self.assert_reports(language, folder)

    def check_cmake_package(self):
        """The project names no MPI: the package must bring the right one."""
        for language in EXAMPLES:  # each alone, because CMake's MPI has targets only for a project's languages
            with self.subTest(language):
                self.check_cmake([language], f"-DCMAKE_PREFIX_PATH={self.prefix}")

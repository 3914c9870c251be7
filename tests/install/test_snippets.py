"""Tries the fenced snippets of the README and the docs against an installed copy, by their marks.

c, cpp, fortran  Compiled. One with an #include, or that is a Fortran program or module, is a whole file, and any
                 other the body of a function. A whole program is also run.
cmake            Configured, as the end of a project that has the target `solver`.
console          The commands after "$ " are run, a page's in order and in one folder. That holds the one-file
                 examples, and the Poisson example as ./solver. docs/test_output.py compares what they print.
"""
import os
import re
import shlex

from docs import manual
from install.user import EXAMPLES, LIBDIR, UserCase, install
from support.harness import BUILD, MPIEXEC, SOURCE

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
FRAMES = {
    "c": ("C", ".c", "#include <nestlog.h>\nvoid snippet(void)\n{\n%s}\n"),
    "cpp": ("CXX", ".cpp", "#include <nestlog.hpp>\nvoid snippet()\n{\n%s}\n"),
    "fortran": ("Fortran", ".f90", "subroutine snippet\nuse mpi_f08\nuse nestlog\nimplicit none\n%send subroutine\n"),
}
WARNINGS = ["-Wall", "-Werror", "-Wno-unused-variable", "-Wno-unused-function"]
PROJECT = "cmake_minimum_required(VERSION 3.21)\nproject(snippet C)\nadd_executable(solver ../hello.c)\n"


class Snippets(UserCase):
    def setUp(self):
        super().setUp()
        self.prefix = install(BUILD, self.folder / "prefix")

    def pages(self, mark):
        """The snippets with this mark, by page."""
        found = {page.name: re.findall(rf"(?ms)^ *```{mark}\n(.*?)^ *```$", page.read_text())
                 for page in PAGES}
        self.assertTrue(any(found.values()))
        return {page: snippets for page, snippets in found.items() if snippets}

    def try_each(self, mark, attempt):
        for page, snippets in self.pages(mark).items():
            for code in snippets:
                with self.subTest(page=page, code=code):
                    attempt(code)

    def compile_all(self, mark):
        language, extension, frame = FRAMES[mark]
        if language not in EXAMPLES:
            self.skipTest(f"this build has no {language}")
        command = [self.compiler(language), f"snippet{extension}", *WARNINGS]
        command += [] if mark == "fortran" else ["-Wno-unknown-pragmas"]

        def attempt(code):
            is_whole = re.search(r"(?m)^ *(#include|program |module )", code)
            (self.folder / f"snippet{extension}").write_text(code if is_whole else frame % code)
            if re.search(r"(?m)^ *(int main\(|program )", code):
                self.run_here(*command, "-o", "snippet", *self.link_flags(language))
                self.run_here(self.folder / "snippet", ranks=2)
            else:
                self.run_here(*command, "-c", *self.flags(language, "--cflags"))
        self.try_each(mark, attempt)

    def test_c(self):
        self.compile_all("c")

    def test_cpp(self):
        self.compile_all("cpp")

    def test_fortran(self):
        self.compile_all("fortran")

    def test_cmake(self):
        def attempt(code):
            project = self.folder / f"project{len(self.files())}"
            project.mkdir()
            (project / "CMakeLists.txt").write_text(PROJECT + code)
            self.configure(project, project / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}",
                           f"-DFETCHCONTENT_SOURCE_DIR_NESTLOG={SOURCE}", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON")
        self.try_each("cmake", attempt)

    def test_the_prose_names_only_what_exists(self):
        sources = [SOURCE / "CMakeLists.txt", *SOURCE.glob("include/**/*.h*"), *SOURCE.glob("src/**/*.[ch]"),
                   *SOURCE.glob("src/**/CMakeLists.txt"), *SOURCE.glob("tests/**/CMakeLists.txt"),
                   *SOURCE.glob("tests/faults/*.py"), *SOURCE.glob("tests/bench/*.py"), *SOURCE.glob("python/**/*.py")]
        known = set(re.findall(r"\w+", " ".join(path.read_text() for path in sources)))
        for page in PAGES:
            named = set(re.findall(r"\b(?:nestlog|NESTLOG)_\w+", page.read_text()))
            self.assertEqual(named - known, set(), page.name)

    def test_console(self):
        needs = "lmp -h && /usr/bin/python3 -c 'import mpi4py, numpy' && /sbin/ldconfig -p | grep libomp"
        if self.run_here("sh", "-c", needs, status=None).returncode:
            self.skipTest("needs Debian's lammps, lammps-examples, python3-mpi4py, python3-numpy and libomp-dev")
        self.built("bin/uneven_threads")
        manual.furnish(self.folder)
        env = {"PATH": f"{self.prefix / 'bin'}:/usr/bin:{os.environ['PATH']}",
               "PKG_CONFIG_PATH": str(self.prefix / LIBDIR / "pkgconfig")}
        wrappers = {"mpirun": MPIEXEC, "mpicc": self.tools["MPI_C_COMPILER"]}
        start = [f'{name}() {{ command {shlex.quote(program)} "$@"; }}' for name, program in wrappers.items()]
        for page in PAGES:
            with self.subTest(page=page.name):
                commands = [command for command, _ in manual.commands(page)]
                self.run_here("bash", "-exc", "\n".join(start + commands), env=env)

"""Other languages and other people's programs. What they write once must be as large as their files."""
import shutil
from pathlib import Path

from adapters.profiled import MELT_INPUT
from files import cases
from files.cases import FILES
from support.harness import BUILD, PYTHON, unsanitized

SOURCES = Path(__file__).parent
SCRIPT = """
import os, shutil
with open("text.txt", "w") as file:
    for number in range(10000):
        print(number, file=file)
shutil.copyfile("text.txt", "copy.txt")
os.write(os.dup(os.open("raw", os.O_WRONLY | os.O_CREAT)), b"abc")
"""


@unsanitized
class Languages(cases.Case):
    def compiled(self, compiler, source, *flags):
        return self.compile(shutil.which(compiler) or self.skipTest(f"needs {compiler}"), SOURCES / source, *flags)

    def assert_writes(self, names, *command, **options):
        self.assertEqual(self.profile(*command, flags=["--io", *FILES], **options).stderr, "")
        self.assertEqual(self.written(), {name: sum(file.stat().st_size for file in self.folder.glob(pattern))
                                          for name in names for pattern in [name.replace("#", "*")]})

    def test_cpp(self):
        self.assert_writes(["cpp.txt"], self.compiled("g++", "writer.cpp", "-O2"))
        self.assert_row(self.own_files()["cpp.txt"], opens=2, bytes_read=self.written()["cpp.txt"])

    def test_c_that_takes_addresses_and_has_a_dprintf_of_its_own(self):
        library = self.compiled("cc", "own_names.c", "-DLIBRARY", "-shared", "-fPIC").rename(self.folder / "libown.so")
        program = self.compiled("cc", "own_names.c", "-fno-pie", "-no-pie", "-Wl,--no-as-needed", library)
        for option in "--io", "--all":
            self.profile(program, flags=[option, *FILES])
            self.assertEqual(self.written(), {"a": 3})

    def test_fortran(self):
        self.assert_writes(["text.dat", "field.bin"], self.compiled("gfortran", "writer.f90"))

    def test_python(self):
        self.assert_writes(["text.txt", "copy.txt", "raw"], PYTHON, "-B", "-c", SCRIPT)

    def test_lammps(self):
        lammps = shutil.which("lmp")
        if not lammps or not MELT_INPUT.exists() or self.mpi_of(lammps) != self.mpi_of(BUILD / "tests/stacks/waits"):
            self.skipTest("needs the MPI that LAMMPS uses")
        dumps = "dump one all atom 50 all.*.dump\ndump each all custom 50 part.%.bin id x\nrun"
        (self.folder / "in.melt").write_text(MELT_INPUT.read_text().replace("\nrun", "\n" + dumps))
        self.assert_writes(["all.#.dump", "part.#.bin", "log.lammps"], lammps, "-in", "in.melt", ranks=2)
        self.assert_row(self.own_files()["all.#.dump"], files=6, ranks=1)
        self.assert_row(self.own_files()["part.#.bin"], files=2, ranks=2)

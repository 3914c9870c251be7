"""Which calls --memory sees, and whom it charges."""
import platform
import re
import subprocess

from heap.cases import MIB, PERIOD, PROGRAMS, SOURCES, Case
from support.harness import ENVIRONMENT, NESTLOG, said, unsanitized

ALLOCATIONS = PROGRAMS / "allocations"
LIBRARIES = f"/usr/lib/{platform.machine()}-linux-gnu"


@unsanitized
class Calls(Case):
    def test_large_blocks_are_exact(self):
        self.sample(ALLOCATIONS, "kinds", ranks=1)
        mib = dict(zeroed=2, copied=3, by_posix=4, by_c11=5, by_old_name=6, by_page=7, grown=8, grown_as_array=9,
                   small=0, mapped=0, reserved=0, remapped=12, refused=13, trimmed=3, before_main=14, before_init=15)
        self.assert_held({"plain": MIB + 1, **{name: size * MIB for name, size in mib.items()}})
        self.assert_held({"small": 2 * MIB, "mapped": 10 * MIB, "trimmed": 8 * MIB, "refused": 13 * MIB}, "allocated")
        self.assert_held({"trimmed": 8 * MIB, "small": 0, "grown": 8 * MIB}, "at_peak")
        self.assert_valid()

    def test_a_librarys_constructor_is_seen_and_notices_nothing(self):
        self.assertEqual(self.sample(ALLOCATIONS, "early", ranks=1).stdout, "the same\n")
        self.assert_held({"build_table": 16 * MIB, "free_by_pointer": 0}, within=2 * PERIOD)

    def test_any_thread_may_free(self):
        self.sample(ALLOCATIONS, "threads", ranks=1)
        self.assert_held({"on_worker": 6 * MIB})
        self.assert_held({"on_worker": 8 * MIB}, "allocated")
        self.assert_held({"handed_over": 0}, within=2 * PERIOD)  # the C library keeps a little for each thread

    def test_small_blocks_are_estimated(self):
        """The deviation of each is 3%."""
        self.sample(ALLOCATIONS, "small_blocks", ranks=1)
        self.assert_held({"nodes": 48e6, "edges": 40e6}, within=10e6)
        self.assert_held({"small_blocks": 128e6}, "allocated", within=2 * PERIOD)

    def test_nothing_is_sampled_without_the_option(self):
        self.profile(ALLOCATIONS, "kinds", ranks=1)
        self.assertNotIn("heap/", self.read("run.csv"))

    def test_a_program_that_never_starts_mpi_is_told_so(self):
        self.assertEqual(said(self.sample(ALLOCATIONS)),
                         ["allocations wrote no profile: it never called MPI_Init of a shared MPI"])

    def containers(self, allocator, **options):
        self.assertRegex(self.sample(self.compile("c++", SOURCES / "containers.cpp", "-g", "-std=c++17"),
                                     **options).stdout, f"^caught\n.*{allocator}")
        self.assert_held({"array": MIB, "aligned": 3 * MIB, "in_c": 5 * MIB})
        self.assert_held({"vector": 2 * MIB, "text": 4 * MIB, "given_back": 0}, within=2 * PERIOD)
        self.assert_held({"given_back": 6 * MIB}, "allocated", within=2 * PERIOD)

    def test_new_and_delete(self):
        self.containers("libc.so")
        holders = self.run_here(NESTLOG, "show", "--memory", "run.xml").stdout
        self.assertRegex(holders, r"(?m)^ *(2\.10|2\.16) MB .* main/vector$")

    def test_jemalloc(self):
        self.containers("jemalloc", env={"LD_PRELOAD": self.installed(f"{LIBRARIES}/libjemalloc.so.2", "libjemalloc2")})

    def test_tcmalloc(self):
        library = self.installed(f"{LIBRARIES}/libtcmalloc_minimal.so.4", "libtcmalloc-minimal4")
        self.containers("tcmalloc", env={"LD_PRELOAD": library})

    def test_an_allocator_inside_the_program_is_declined(self):
        result = self.sample(self.compile("cc", SOURCES / "own_allocator.c", "-fno-builtin"))
        self.assertEqual((result.stdout, said(result)), ("done\n", [
            "NESTLOG_MEMORY is ignored: the program has its allocator built in, and calls it directly"]))
        self.assertNotIn("heap/", self.read("run.csv"))

    def test_fortran(self):
        self.sample(self.compile("gfortran", SOURCES / "fields.f90", "-g"))
        self.assert_held({"fields::set_up": 8e6, "fields::smooth": 16e6}, "at_peak")
        self.assert_held({"fields::set_up": 8e6, "fields::smooth": 0})

    def test_numpy_and_a_worker(self):
        (self.folder / "arrays.py").write_text(
            "import multiprocessing, numpy\n"
            "def grid(): return numpy.zeros_like(0.0, shape=10**7)\n"
            "def scratch(): return numpy.empty(2 * 10**7).size\n"
            "def work(): global own; own = numpy.empty(5 * 10**6)\n"
            "kept = [grid() for _ in range(3)]\n"
            "scratch()\n"
            "worker = multiprocessing.get_context('fork').Process(target=work)\n"
            "worker.start(), worker.join()\n")
        self.sample(self.installed("/usr/bin/python3", "python3-pandas"), "arrays.py")
        self.assert_held({"grid": 240e6, "scratch": 160e6}, "at_peak", within=2 * MIB)  # Python may take an arena
        self.assertRegex(self.run_here(NESTLOG, "show", "--memory", "run.xml").stdout, r"(?m)^ *24\d MB .*/grid$")
        workers, = self.folder.glob("run.*.csv")
        held = self.held(name=workers.name)
        self.assertAlmostEqual(held["work"], 40e6, delta=2 * MIB)
        self.assertNotIn("grid", held)

    def assert_killed_holding(self, folder, *flags, program=ALLOCATIONS):
        self.need_stacks()
        command = [NESTLOG, "run", "--memory", "-o", "run.xml", *flags, "--", program, "killed"]
        with subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, stderr=subprocess.DEVNULL) as job:
            try:
                self.eventually(lambda: self.run_here(NESTLOG, "show", "--memory", folder, status=None).stdout,
                                lambda shown: re.search(r"(?s)peak memory \d{3} MB.*main/killed/fills", shown))
            finally:
                (self.folder / "go").touch()
            self.assertEqual(job.wait(), -9)
        self.run_here(NESTLOG, "convert", folder, "-o", "run.csv,memory-csv:memory.csv")
        self.assert_held({"fills": 300 * MIB}, "at_peak")
        self.assertGreater(int(self.rows("memory.csv")[0]["peak_bytes"]), 99e6)

    def test_a_killed_job_has_saved_its_holders(self):
        self.assert_killed_holding("run.spool")

    def test_so_has_its_spool(self):
        self.assert_killed_holding("spool", "--spool", "spool")

    def test_so_has_a_program_without_mpi_that_hardly_computes(self):
        stubs = self.folder / "mpi.h"
        stubs.write_text("#define MPI_Init(count, words)\n#define MPI_Finalize() 0\n")
        self.assert_killed_holding("run.spool", program=self.compile(
            "cc", SOURCES / "allocations.c", SOURCES / "early_library.c", "-D_GNU_SOURCE", "-fno-builtin", "-I."))

    def test_a_program_notices_nothing(self):
        expected = self.run_here(PROGRAMS / "heap_hazards", ranks=1).stdout
        self.assertRegex(expected, "^30 children\n")
        self.assertEqual(self.sample(PROGRAMS / "heap_hazards", ranks=1).stdout, expected)

"""Uneven threads, on GCC's OpenMP runtime and on LLVM's."""
from adapters.test_openmp import need_runtime
from stacks import sampled
from support.harness import NESTLOG

PASSIVE = {"OMP_WAIT_POLICY": "passive", "COLUMNS": "1000"}


class Teams(sampled.Case):
    def report(self, *arguments, flags=()):
        program = self.built("tests/stacks/uneven")
        self.profile(program, *arguments, flags=["-o", "run.xml", *flags], ranks=1, env=PASSIVE)
        return self.run_here(NESTLOG, "show", "run.xml", env=PASSIVE).stdout

    def need_gcc(self):
        if "libgomp" not in self.run_here("ldd", self.built("tests/stacks/uneven")).stdout:
            self.skipTest("GCC's runtime is not in this build")

    def assert_one_path(self, report):
        kernels = [path for path in self.paths() if path.endswith("kernel")]
        self.assertRegex("\n".join(kernels), r"\Amain/solve/(solve \(\w+\)/|\.omp_outlined[\w.]*/)*kernel\Z")
        self.assert_spent(kernels[0], 0.5)
        self.assertRegex(report, r"Threads wait for each other in \S+/solve")
        self.assertGreater(int(self.paths()["main/solve"]["thread_wait_ns"]), 0)
        self.assert_row(self.paths()["main/solve"], mpi_ns=0)

    def test_gccs_need_no_option_and_add_no_path(self):
        self.need_gcc()
        self.assertRegex(self.report(), "Threads wait for each other outside all events")
        self.assertEqual(list(self.paths()), ["", "MPI_Finalize"])
        team = self.xml().find("nodes/node/team")
        elapsed, of_threads, waits, least, most, untimed = map(int, team.get("values").split())
        self.assertEqual((team.get("threads"), untimed), ("2", 0))
        self.assertAlmostEqual(of_threads, 2 * elapsed, delta=2)
        self.assertAlmostEqual(waits, least + most, delta=2)
        self.assert_valid()

    def test_with_tasks_gccs_waits_are_not_known(self):
        self.need_gcc()
        self.assertNotRegex(self.report("tasks"), "Thread efficiency|Threads wait")
        *timed, untimed = map(int, self.xml().find("nodes/node/team").get("values").split())
        self.assertEqual((any(timed), untimed > 0), (False, True))

    def test_a_nested_regions_stack_does_not_grow_with_the_threads(self):
        self.need_gcc()
        few, many = (int(self.profile(self.built("tests/stacks/uneven"), "deep", ranks=1,
                                      env={**PASSIVE, "OMP_NUM_THREADS": threads}).stdout) for threads in ("2", "64"))
        self.assertEqual(few, many)

    def test_the_workers_of_the_builds_runtime_stand_under_the_starter(self):
        self.assert_one_path(self.report(flags=["--stacks"]))

    def test_llvms_do_too(self):
        need_runtime(self)
        self.assert_one_path(self.report(flags=["--stacks", "--llvm-openmp"]))

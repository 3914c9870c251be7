"""The OpenMP adapter, for the code of GCC and of Clang, on an old and a new release of LLVM's runtime."""
import ctypes.util
import os
import re
import shutil

from adapters import profiled
from adapters.profiled import SOURCES
from support.harness import BUILD, NESTLOG, SOURCE, said, unsanitized

OPTION = ["--llvm-openmp"]


def need_runtime(case):
    if not ctypes.util.find_library("omp"):
        case.skipTest("needs LLVM's OpenMP runtime")


class OpenMp(profiled.Case):
    """The build's compiler, on the system's runtime."""

    arguments = []

    def runtime(self):
        need_runtime(self)
        return {}

    def executable(self, name):
        return self.built(f"tests/adapters/{name}")

    def threads(self, case):
        """(calls, time, self time) by path below the region's own, for the main thread and for the worker."""
        result = self.profile(self.executable("openmp_regions"), case, flags=OPTION, env=self.runtime(), timeout=60)
        self.assertEqual(result.stderr, "")
        region = f"Main Stage/solve/{case} (parallel)"
        return [{row["path"][len(region):]: tuple(int(row[title]) for title in ("calls", "time_ns", "self_ns"))
                 for row in self.rows() if row["thread"] == thread and row["path"].startswith(region)}
                for thread in "01"]

    def test_a_workers_wait_ends_with_the_region_and_not_at_the_next(self):
        self.assertEqual(self.threads("late_main"),
                         [{"": (2, 60, 60), "/barrier": (2, 0, 0)}, {"": (2, 60, 20), "/barrier": (2, 40, 40)}])

    def test_the_main_thread_waits_for_a_worker(self):
        self.assertEqual(self.threads("late_worker"),
                         [{"": (1, 30, 10), "/barrier": (1, 20, 20)}, {"": (1, 30, 30), "/barrier": (1, 0, 0)}])

    def test_barriers_inside_count_too_and_marks_need_no_attaching(self):
        self.assertEqual(self.threads("inner_barriers"),
                         [{"": (1, 60, 40), "/barrier": (3, 20, 20), "/marked": (1, 0, 0)}] * 2)

    def test_a_task_that_runs_at_a_barrier_is_work(self):
        for case in "task_at_the_end", "task_in_the_middle":
            worker = self.threads(case)[1]
            self.assertEqual((worker[""][1:], worker["/barrier"][1]), ((5, 5), 0), case)

    def test_a_reset_forgets_the_wait_that_a_worker_sleeps_in(self):
        self.assertEqual(self.threads("reset_between"),
                         [{"": (1, 30, 30), "/barrier": (1, 0, 0)}, {"": (1, 30, 10), "/barrier": (1, 20, 20)}])
        self.assertEqual(self.threads("reset_after"), [{}, {}])

    def test_every_construct_computes_the_same_and_ends_what_it_began(self):
        program = self.executable("openmp_constructs"), *self.arguments
        env = {**self.runtime(), "OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive", "OMP_CANCELLATION": "true"}
        result = self.profile(*program, flags=OPTION, env=env, timeout=60)
        self.assertEqual((result.stdout, said(result)), (self.run_here(*program, env=env).stdout, []))
        calls = {path: calls for path, calls in self.calls().items() if not path.endswith("barrier")}
        self.assertEqual(calls,
                         {"loops (parallel)": 180, "sections (parallel)": 60, "singles (parallel)": 60,
                          "nested (parallel)": 40, "nested (parallel)/inner (parallel)": 80,
                          "serial (parallel)": 20, "cancelled (parallel)": 60, "tasks (parallel)": 60})


@unsanitized
class Clang(OpenMp):
    def executable(self, name):
        return self.compile(shutil.which("clang") or self.skipTest("needs Clang"), SOURCES / f"{name}.c", "-fopenmp",
                            "-I", SOURCE / "include", "-L", BUILD / "lib", f"-Wl,-rpath,{BUILD}/lib", "-lnestlog")


@unsanitized
class OptimizedClang(profiled.Case):
    def scene(self, name):
        need_runtime(self)
        program = self.compile(shutil.which("clang") or self.skipTest("needs Clang"), SOURCES / "openmp_jumps.c",
                               "-fopenmp", "-O2")
        result = self.profile(program, name, env={"OMP_WAIT_POLICY": "passive"})
        return {path: calls for path, calls in self.calls().items() if not path.endswith("barrier")}, said(result)

    def test_regions_that_are_reached_by_a_jump_have_their_functions_name(self):
        self.assertEqual(self.scene("nested"), ({"nested (parallel)": 2, "nested (parallel)/nested (parallel)": 4}, []))

    def test_a_hard_pause_gets_one_line(self):
        calls, (line,) = self.scene("pause")
        self.assertEqual(calls["nested (parallel)"], 2)
        self.assertIn("later parallel regions are not recorded", line)


class NewRuntime(OpenMp):
    def runtime(self):
        (self.folder / "libomp.so.5").unlink(missing_ok=True)
        (self.folder / "libomp.so.5").symlink_to(self.conda("openmp") / "lib/libomp.so")
        return {"LD_LIBRARY_PATH": str(self.folder)}


class ClangOnNewRuntime(Clang, NewRuntime):
    arguments = ["devices"]  # on which the old one hangs by itself


class CarelessRuntime(profiled.Case):
    def check(self, *arguments):
        self.assertEqual(self.profile(profiled.PROGRAMS / "openmp_protocol", *arguments, timeout=30).stderr, "")
        self.assertEqual({(row["thread"], row["path"].rpartition(" ")[2]): int(row["time_ns"])
                          for row in self.rows() if "parallel" in row["path"]},
                         {("0", "(parallel)"): 30, ("1", "(parallel)"): 30, ("1", "(parallel)/barrier"): 20})

    def test_it_holds_no_thread_and_a_wait_still_ends_with_the_region(self):
        self.check()

    def test_a_worker_that_loses_its_core_as_its_wait_ends_does_not_outlast_the_region(self):
        self.check("wait")

    def test_nor_does_one_that_loses_it_as_it_leaves(self):
        self.check("task")


class Attaching(profiled.Case):
    def setUp(self):
        super().setUp()
        need_runtime(self)
        self.example = self.built("bin/uneven_threads")

    def test_the_example_has_its_region_and_its_wait(self):
        result = self.run_here(NESTLOG, "run", *OPTION, "-o", "run.csv,run.xml", self.example,
                               env={"OMP_NUM_THREADS": "2"})
        self.assertEqual((result.stdout, result.stderr), ("4203 primes\n", ""))
        self.assertEqual(set(self.calls()), {"count_primes (parallel)", "count_primes (parallel)/barrier"})
        self.assertEqual(self.xml().find(".//node[@name='barrier']").get("category"), "wait")

    def test_a_stripped_program_has_offsets_for_names(self):
        self.run_here("strip", self.example, "-o", "stripped")
        self.profile("./stripped", flags=OPTION)
        self.assertRegex(",".join(self.calls()), r"^stripped\+0x[0-9a-f]+ \(parallel\)$")

    def test_a_separate_debug_file_gives_the_names_back(self):
        self.run_here("objcopy", "--only-keep-debug", self.example, "symbols.debug")
        self.run_here("objcopy", "--strip-all", "--add-gnu-debuglink=symbols.debug", self.example, "stripped")
        self.profile("./stripped", flags=OPTION)
        self.assertEqual(list(self.calls()), ["count_primes (parallel)"])

    def test_gccs_runtime_stays_without_the_option_and_doctor_says_so(self):
        if "libgomp" not in self.run_here("ldd", self.example).stdout:
            self.skipTest("this machine's compiler is not GCC")
        self.assertIn("wrote no profile", self.profile(self.example).stderr)
        self.assertIn("only with --llvm-openmp", self.run_here(NESTLOG, "doctor", "--", self.example).stdout)

    def test_bound_threads_get_the_cores_that_they_would_have(self):
        if len(os.sched_getaffinity(0)) < 2:
            self.skipTest("this machine has one core")
        result = self.profile(self.example, flags=OPTION, env={
            "OMP_PROC_BIND": "true", "OMP_PLACES": "threads", "OMP_NUM_THREADS": "2", "OMP_DISPLAY_AFFINITY": "true",
            "OMP_AFFINITY_FORMAT": "on %A"})
        self.assertEqual(len(set(re.findall(r"(?m)^on .*", result.stdout + result.stderr))), 2)

    def test_another_tool_keeps_its_place(self):
        self.profile(self.example, flags=OPTION, env={"OMP_TOOL_LIBRARIES": "other-tool.so"})
        self.assertEqual(self.files(), [])

"""Time in the kernel's waits, which is sampled without waking the thread. The program fails if one is cut short."""
from stacks import sampled
from stacks.sampled import PROGRAMS
from support.harness import NESTLOG, SECOND, unsanitized

WAITS = PROGRAMS / "waits"
ACTIVITIES = "mpi_ns", "io_ns", "thread_wait_ns", "blocked_ns", "no_core_ns"


class Blocked(sampled.Case):
    def timed(self, scene):
        """The program's own seconds, by function."""
        result = self.sample(WAITS, scene, ranks=1)
        self.assertEqual(result.stderr, "")
        return {name: float(seconds) for name, seconds in map(str.split, result.stdout.splitlines())}

    def assert_about(self, path, column, seconds):
        self.assertIn(path, self.paths())
        self.assertAlmostEqual(int(self.paths()[path][column]) / SECOND, seconds, delta=seconds / 2, msg=path)

    def test_each_kind_of_wait_has_its_function_and_its_activity(self):
        seconds = self.timed("kinds")
        for function, column in {"nap": "blocked_ns", "child": "blocked_ns", "file_lock": "io_ns",
                                 "join": "thread_wait_ns"}.items():
            self.assert_about(f"main/{function}", column, seconds[function])
        napped = int(self.paths()["main/short_naps"]["blocked_ns"]) / SECOND  # a busy host makes each nap longer
        self.assertTrue(0.4 / 2 < napped < 1.5 * seconds["short_naps"], (napped, seconds))
        self.assert_about("sleeper", "thread_time_mean_ns", 0.3)
        for path, row in self.paths().items():
            self.assertLessEqual(sum(int(row[column]) for column in ACTIVITIES), int(row["time_mean_ns"]), path)
        self.assert_valid()

    def test_a_wait_has_no_more_samples_than_the_kernel_gives_to_running_code(self):
        self.sample(WAITS, "kinds", ranks=1, env={"NESTLOG_STACKS": "10000"})
        nap = self.paths()["main/nap"]
        self.assertLess(float(nap["samples"]), 1100 * int(nap["time_mean_ns"]) / SECOND)

    def test_a_frame_pointer_is_found(self):
        for function, seconds in self.timed("frames").items():
            callers = f"main/{function}" + "/jump" * (f"main/{function}/jump" in self.paths())  # as sanitizers have it
            self.assert_about(f"{callers}/sleep_in_large_frame", "blocked_ns", seconds)

    @unsanitized
    def test_threads_that_live_two_milliseconds_are_sampled(self):
        self.timed("brief")
        self.assert_spent("brief_task", 0.4)

    def test_a_rank_that_blocks_briefly_is_blamed_for_that(self):
        self.sample(WAITS, "late", ranks=2)
        self.assertRegex(self.run_here(NESTLOG, "show", "--waiting", "run.xml", env={"COLUMNS": "200"}).stdout,
                         r"waiting caused in .*\nmain/(late_rank/)?write_log\S* .* blocked\n")

    def test_without_stacks_the_run_as_a_whole_knows(self):
        result = self.profile(WAITS, "frames", ranks=1)
        self.assert_about("", "blocked_ns", sum(float(line.split()[1]) for line in result.stdout.splitlines()))
        self.assert_row(self.paths()["MPI_Finalize"], blocked_ns="", no_core_ns="")

    def test_sleep_in_a_recorded_call_on_a_file_is_not_counted_as_blocked_too(self):
        result = self.profile(WAITS, "kinds", flags=["--io"], ranks=1)
        seconds = {name: float(seconds) for name, seconds in map(str.split, result.stdout.splitlines())}
        self.assert_about("", "io_ns", seconds["file_lock"])
        self.assertLess(int(self.paths()[""]["blocked_ns"]) / SECOND, sum(seconds.values()) - seconds["file_lock"] / 2)

    def test_time_in_the_queue_during_a_call_on_a_file_does_not_hide_a_sleep(self):
        _, seconds = self.profile(WAITS, "crowded", flags=["--io"], ranks=1).stdout.split()
        self.assertGreater(int(self.paths()[""]["blocked_ns"]) / SECOND, float(seconds) / 2)

"""Built-in metrics, and counters, gauges and loops over ranks."""
import os
import re
import sys

from support.harness import ARGUMENT, BUILD, Case, Script, alone, printed, said, started

MIB = 1 << 20
TASK_CLOCK = "papi/perf::TASK-CLOCK"


class OverRanks(Case):
    def test_counters_are_summed_and_gauges_keep_their_maximum(self):
        script = started()
        script.on(1).add("sent", 1.5).gauge("held", 7)
        script.on(2).gauge("held", 3).add("sent", 20).add("own", 1)
        self.play(script.mpi_finalize(), 3)
        self.assert_row(self.paths()[""], sent=21.5, held=7, own=1)

    def test_routes_are_matched_by_the_names_of_their_steps(self):
        script = started().begin("cg")
        script.on(0).iteration().call("a", 0, 1).call("b", 1, 2).iteration().call("a", 2, 3)
        script.on(1).iteration().call("b", 0, 1).call("a", 1, 9)
        self.play(script.end("cg").mpi_finalize(), 2)
        self.assert_row(self.paths()["cg"], iterations=3, iterations_max=2)
        routes = self.xml().findall("nodes/node[@name='cg']/loop/route")
        self.assertEqual({"".join(step.get("name") for step in route): route.get("passes") for route in routes},
                         {"a": "1", "ab": "2"})

    def test_past_256_routes_the_merge_still_counts_the_passes(self):
        script = started()
        for rank in range(2):
            for thread in range(5):
                own = script.on(rank, thread).begin("loop")
                for route in range(32):
                    own.iteration().call(f"{rank}.{thread}.{route}", 0, 0)
                own.end("loop")
        self.play(script.mpi_finalize(), 2)
        self.assert_row(self.paths()["loop"], iterations=320)
        self.assertEqual(len(self.xml().findall("nodes/node[@name='loop']/loop/route")), 256)


class BuiltIn(Case):
    def chosen(self, typed):
        self.result = self.play(alone().finalize(), NESTLOG_METRICS=typed)
        return {metric.get("path") for metric in self.xml().findall("run/metric")} - {"flops"}

    def test_a_group_turns_on_all_below_it(self):
        self.assertEqual(self.chosen("cpu,memory,io"), {
            "cpu/user", "cpu/system", "cpu/switches/voluntary", "cpu/switches/involuntary", "memory/faults/minor",
            "memory/faults/major", "memory/peak_resident", "memory/resident_growth",
            "io/bytes_read", "io/bytes_written"})

    def test_a_branch_or_a_leaf_may_be_named_in_any_case(self):
        self.assertEqual(self.chosen(" CPU/user , memory/faults,,cpu/user"),
                         {"cpu/user", "memory/faults/minor", "memory/faults/major"})

    def test_none_is_none(self):
        self.assertEqual((self.chosen("none"), self.result.stderr), (set(), ""))

    def test_an_unknown_metric_gets_one_line_and_the_others_are_recorded(self):
        result = self.play(started().mpi_finalize(), 3, NESTLOG_METRICS="cp,io")
        self.assertEqual(said(result), [
            'NESTLOG_METRICS: cannot record "cp": no such metric; there are cpu, memory, io and papi/NAME'])
        self.assertEqual(printed(result), [f"{rank} init {ARGUMENT}" for rank in range(3)])
        self.assertIn("io/bytes_read", self.paths()[""])

    def test_an_unknown_papi_event_gets_one_line(self):
        self.assertEqual(self.chosen("papi/NO_SUCH_EVENT"), set())
        self.assertRegex("\n".join(said(self.result)), '^NESTLOG_METRICS: cannot record "papi/NO_SUCH_EVENT": .*$')

    def test_bytes_go_to_the_event_that_moved_them(self):
        script = alone().begin("outer").copy_zeros(1, 20).begin("inner").copy_zeros(300, 4000).end("inner")
        self.play(script.call("idle", 0, 0).end("outer").finalize(), NESTLOG_METRICS="io")
        for path, read, written in ("outer", 301, 4020), ("outer/inner", 300, 4000), ("outer/idle", 0, 0):
            self.assert_row(self.paths()[path], **{"io/bytes_read": read, "io/bytes_written": written})

    def test_each_thread_has_its_own_readings(self):
        script = alone().begin("waits")
        script.on(thread=1).begin("works").copy_zeros(0, 500).end("works")
        self.play(script.end("waits").finalize(), NESTLOG_METRICS="io")
        self.assertEqual(self.column("io/bytes_written"), {"": 500, "waits": 0, "works": 500})

    def test_an_event_that_is_open_at_init_counts_from_then(self):
        script = Script().begin("main").copy_zeros(0, 1).init("null").copy_zeros(0, 500).end("main").finalize()
        self.play(script, NESTLOG_METRICS="io")
        self.assertEqual(self.column("io/bytes_written")["main"], 500)

    def test_a_reset_forgets_what_was_moved_before_it(self):
        self.play(alone().copy_zeros(0, 1).reset().copy_zeros(0, 500).finalize(), NESTLOG_METRICS="io")
        self.assertEqual(self.column("io/bytes_written"), {"": 500})


class Planted(Case):
    """The kernel's counts are not exact, so each bound lies far from both the right result and the wrong one."""

    def cpu_ns(self, path):
        return self.column("cpu/user")[path] + self.column("cpu/system")[path]

    def test_processor_time_goes_to_what_spins_and_switches_to_what_sleeps(self):
        script = alone()
        for _ in range(200):
            script.begin("spin").spin(0.0005).end("spin").begin("sleep").nap(0.0005).end("sleep")
        self.play(script.finalize(), NESTLOG_METRICS="cpu")
        self.assertGreaterEqual(self.cpu_ns("spin"), 200 * 499000)
        self.assertLess(self.cpu_ns("sleep"), self.cpu_ns("spin") / 4)
        self.assertGreater(self.column("cpu/user")["spin"], self.column("cpu/system")["spin"])
        self.assertGreaterEqual(self.column("cpu/switches/voluntary")["sleep"], 150)
        self.assertLess(self.column("cpu/switches/voluntary")["spin"], 50)

    def test_the_kernels_work_is_system_time(self):
        self.play(alone().begin("map").touch(256 * MIB).end("map").finalize(), NESTLOG_METRICS="cpu")
        self.assertGreater(self.column("cpu/system")["map"], 0)

    def test_a_thread_that_shares_its_core_is_switched_out_where_it_spins(self):
        core = min(os.sched_getaffinity(0))
        script = alone().system(f"taskset -pc {core} $PPID >/dev/null").system("timeout 0.5 yes >/dev/null 2>&1 &")
        self.play(script.begin("spin").spin(0.2).end("spin").finalize(), NESTLOG_METRICS="cpu")
        self.assertGreater(self.column("cpu/switches/involuntary")["spin"], 0)

    def test_tiny_events_get_at_most_one_core_and_the_report_says_what_they_cost(self):
        script = alone().real_clock()
        for _ in range(5000):
            script.begin("outer").begin("tiny").end("tiny").end("outer")
        self.play(script.finalize(), outputs="run.csv,run.xml", NESTLOG_METRICS="cpu,memory,io")
        for path, row in self.paths().items():
            self.assertLessEqual(self.cpu_ns(path), 1.001 * float(row["time_mean_ns"]), path)  # two clocks drift
        self.assertEqual(self.column("io/bytes_read")["outer/tiny"], 0)
        self.assertIn("pair-cost", self.read("run.xml"))

    def test_a_leak_has_an_address_and_the_peak_is_where_it_was_reached(self):
        script = alone().begin("frees").touch(300 * MIB).end("frees")
        for _ in range(50):
            script.begin("leaks").leak(4 * MIB).end("leaks").begin("idle").end("idle")
        script.begin("waits").on(thread=1).begin("worker").leak(40 * MIB).end("worker")
        self.play(script.end("waits").finalize(), NESTLOG_METRICS="memory")
        growth, peak = self.column("memory/resident_growth"), self.column("memory/peak_resident")
        for path, mib in {"": 240, "frees": 0, "leaks": 200, "idle": 0, "waits": 40, "worker": 0}.items():
            self.assertAlmostEqual(growth[path] / MIB, mib, delta=10 + mib / 4, msg=path)  # a sanitizer adds an eighth
        self.assertAlmostEqual(peak["frees"] / MIB, 350, delta=51)
        self.assertEqual((peak[""], peak["idle"]), (peak["frees"], 0))
        faults = self.column("memory/faults/minor")
        self.assertTrue(faults["idle"] < 50 <= faults["leaks"] <= 2 * 200 * MIB / 4096, faults)
        self.assertEqual(self.column("memory/faults/major")["leaks"], 0)

    def test_the_peak_of_the_parent_is_not_inherited(self):
        (self.folder / "child").write_text("".join(alone().begin("work").touch(20 * MIB).end("work").lines))
        parent = "import os, sys; held = b'1' * (600 << 20); os.execv(sys.argv[1], sys.argv[1:])"
        self.run_here(sys.executable, "-c", parent, self.player, "child",
                      env={"NESTLOG_OUTPUT": "run.csv", "NESTLOG_METRICS": "memory"})
        self.assertTrue(20 * MIB < self.column("memory/peak_resident")["work"] < 200 * MIB)


class Papi(Case):
    def setUp(self):
        super().setUp()
        if not (BUILD / "tests/papi_by_itself").exists():
            self.skipTest("this build has no PAPI")
        result = self.run_here(BUILD / "tests/papi_by_itself", TASK_CLOCK.partition("/")[2], status=None)
        if result.returncode:
            self.skipTest(f"this machine does not let PAPI count: {result.stdout.strip()}")

    def assert_counts_work(self, script, thread=0):
        script.on(thread=thread).begin("work").spin(0.05).end("work")
        result = self.play(script.finalize(), NESTLOG_METRICS=f"{TASK_CLOCK},papi/perf::PAGE-FAULTS")
        self.assertEqual(result.stderr, "")
        self.assertGreater(self.column(TASK_CLOCK)["work"], 25 * 10**6)

    def test_an_event_is_counted(self):
        self.assert_counts_work(alone())

    def test_a_program_that_has_papi_too_is_told(self):
        papi = re.search(r"libpapi\S* => (\S+)", self.run_here("ldd", BUILD / "tests/papi_by_itself").stdout)[1]
        result = self.play(alone(), NESTLOG_METRICS=TASK_CLOCK, LD_PRELOAD=papi,
                           ASAN_OPTIONS="detect_leaks=0:verify_asan_link_order=0")
        self.assertRegex("".join(said(result)), "^the program has PAPI too, .* its PAPI_start fails")

    def test_a_worker_is_counted(self):
        self.assert_counts_work(alone(), thread=1)

    def test_a_second_init_keeps_the_events(self):
        self.assert_counts_work(alone().finalize().init("null"))

    def test_short_threads_leave_nothing_behind(self):
        growth = self.run_here(BUILD / "tests/short_threads", env={"NESTLOG_METRICS": f"{TASK_CLOCK},io"}).stdout
        self.assertEqual(growth, "0 kB more heap, 0 more files\n")

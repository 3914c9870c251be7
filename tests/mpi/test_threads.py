from support.harness import BUILD, SECOND, Case, Script, parse_csv, parse_folded, started


class Pthreads(Case):
    def play_four_kernels(self, outputs):
        script = started().begin("assemble").here()
        for thread in range(4):
            script.on(thread=thread).attach().begin("kernel")
        script.at(SECOND)
        for thread in range(4):
            script.on(thread=thread).end("kernel")
        self.play(script.end("assemble").mpi_finalize(), 1, outputs)

    def test_attached_threads_share_one_path(self):
        self.play_four_kernels("run.csv")
        self.assertEqual(list(self.paths()), ["", "assemble", "assemble/kernel"])
        self.assert_row(self.paths()["assemble/kernel"], calls=4, threads=4, time_mean_ns=SECOND,
                        thread_time_mean_ns=4 * SECOND)

    def test_each_thread_has_a_row(self):
        self.play_four_kernels("ranks-csv:run.csv")
        rows = [row for row in parse_csv(self.read("run.csv")) if row["path"].endswith("kernel")]
        self.assertEqual([(row["thread"], int(row["time_ns"])) for row in rows], [(each, SECOND) for each in "0123"])

    def test_a_flame_graph_shows_thread_time(self):
        self.play_four_kernels("run.folded")
        self.assertEqual(parse_folded(self.read("run.folded")), {"Main Stage;assemble;kernel": 4 * 10**6})

    def test_a_worker_that_reaches_a_path_by_two_ways_is_one_thread(self):
        script = started()
        script.on(thread=1).begin("task").here().call("k", 0, 1).end("task").attach().call("k", 1, 4)
        self.play(script.mpi_finalize(), 1)
        self.assert_row(self.paths()["task/k"], threads=1, calls=2, call_min_ns=1, call_max_ns=3)
        node = [each for each in self.xml().iter() if "per-call" in each.attrib][-1]
        self.assertEqual([node.get(name) for name in ("per-call", "per-thread", "threads")],
                         ["1 3 4", "4 4 0 4 0 0", None])

    def test_views_while_workers_record_are_sound_and_lose_nothing(self):
        result = self.run_here(BUILD / "tests/busy_workers", ranks=2, env={"NESTLOG_OUTPUT": "run.csv"})
        made = sum(map(int, result.stdout.split()))
        self.assert_row(self.paths()["pool/task"], calls=made, iterations=made, flops=made)
        for view in range(5):  # before each, both ranks wait for 20 more calls, of which 3 may be in mid-call
            self.assertIn(self.column("calls", f"{view}.csv")["pool/task"], range(40 * (view + 1) - 6, made + 1))
            self.assert_valid(f"{view}.xml")

    def test_ten_thousand_short_threads_leave_only_their_calls(self):
        result = self.run_here(BUILD / "tests/short_threads", env={"NESTLOG_OUTPUT": "run.csv"})
        self.assertEqual(result.stdout, "0 kB more heap, 0 more files\n")
        self.assert_row(self.paths()["task"], calls=10000, threads=1)

    def test_a_helper_that_records_before_init_is_not_the_main_thread(self):
        script = Script()
        script.on(thread=1).call("helper", 0, 3)
        self.play(script.init("null").call("work", 3, 10).finalize())
        self.assertEqual(self.column("time_mean_ns"), {"": 10, "helper": 0, "work": 7})

    def test_a_thread_that_starts_it_all_is_the_main_one(self):
        script = Script()
        script.on(thread=1).init("null").call("work", 0, 7).finalize()
        self.play(script)
        self.assertEqual(self.column("time_mean_ns"), {"": 7, "work": 7})


class Inits(Case):
    def test_adapters_that_start_on_other_threads_leave_the_report_to_the_program(self):
        self.assertEqual(self.run_built("tests/racing_inits").stderr, "")
        self.assert_row(self.paths()["region"], calls=4)

    def test_an_adapter_may_start_in_a_library_that_is_loaded_during_init_or_finalize(self):
        for call in "init", "finalize":
            with self.subTest(call):
                self.run_built("tests/loads_meanwhile", self.built("tests/mpi/libstarts_when_loaded.so"), call)
                self.assert_row(self.paths()["work"], calls=1)

"""The C library's calls on files, each of which takes 1,000 ns on the program's clock."""
from files import cases
from files.cases import FILES
from stacks import sampled
from support.harness import BUILD, NESTLOG

PROGRAM = BUILD / "tests/files/play_scene"


class Calls(cases.Case):
    def scene(self, *arguments, status=0, **settings):
        outputs = "run.xml,run.csv,files-csv:files.csv"
        return self.run_here(PROGRAM, *arguments, status=status,
                             env={"NESTLOG_IO": "on", "NESTLOG_OUTPUT": outputs, "NESTLOG_THRESHOLD": "0", **settings})

    def moved(self):
        """(calls, bytes read, bytes written) by path."""
        columns = "calls", "io/file_bytes_read", "io/file_bytes_written"
        return {path: tuple(int(row[column] or 0) for column in columns) for path, row in self.paths().items() if path}

    def test_calls_on_descriptors(self):
        self.assertEqual(self.scene("descriptors").stdout, "600 -1 1\n")
        self.assertEqual(self.moved(), {
            "open()": (3, 0, 0), "write()": (1, 0, 100), "pwrite()": (1, 0, 20), "writev()": (1, 0, 7),
            "fsync()": (1, 0, 0), "lseek()": (1, 0, 0), "read()": (1, 50, 0), "pread()": (1, 30, 0),
            "sendfile()": (1, 11, 11), "close()": (2, 0, 0)})
        files = self.own_files()
        self.assert_row(files["a"], files=1, ranks=1, opens=1, reads=3, bytes_read=91, writes=3, bytes_written=127,
                        time_ns=9000)
        self.assert_row(files["b"], opens=1, writes=1, bytes_written=11, time_ns=3000)
        self.assert_row(files["(failed opens)"], opens=1, time_ns=1000)
        self.assert_row(self.paths()[""], io_ns=13000, mpi_ns=0)
        self.assert_valid()

    def test_calls_on_streams(self):
        self.assertEqual(self.scene("streams").stdout, "12 34\n")
        self.assertEqual(self.moved(), {
            "fopen()": (1, 0, 0), "fwrite()": (1, 0, 18), "fputs()": (1, 0, 4), "fputc()": (1, 0, 1),
            "fprintf()": (1, 0, 7), "fflush()": (1, 0, 0), "fseek()": (1, 0, 0), "fscanf()": (1, 5, 0),
            "fgetc()": (1, 1, 0), "fgets()": (1, 12, 0), "getline()": (1, 4, 0), "fread()": (1, 8, 0),
            "fclose()": (1, 0, 0)})
        self.assert_row(self.own_files()["a"], bytes_read=30, bytes_written=(self.folder / "a").stat().st_size,
                        time_ns=13000)

    def test_without_the_setting_there_are_none(self):
        self.scene("descriptors", NESTLOG_IO="")
        self.assertEqual((list(self.paths()), self.rows("files.csv")), ([""], []))

    def test_an_excluded_call_leaves_its_bytes(self):
        self.scene("descriptors", NESTLOG_EXCLUDE="*write*")
        self.assertNotIn("write()", self.paths())
        self.assert_row(self.own_files()["a"], writes=0, bytes_written=127)

    def test_copied_and_reused_descriptors_and_children(self):
        self.scene("reuse")
        self.assertEqual(self.written(), {"a": 1 + 2 + 8, "b": 4})
        self.assert_row(self.paths()["close()"], calls=1)

    def test_threads_that_take_each_others_numbers(self):
        self.scene("threads")
        self.assertEqual(self.written(), {name: 500 * len(name) for name in ("a", "bb", "ccc", "dddd")})

    def test_names_that_differ_in_numbers_share_a_row_and_each_counts_once(self):
        self.scene("numbered", 2000)
        self.assertEqual(list(self.own_files()), ["run7_step#.dat"])
        self.assert_row(self.own_files()["run7_step#.dat"], files=1000, opens=2000, bytes_written=2000)

    def test_past_the_limit_rows_are_shared_and_the_profile_says_so(self):
        result = self.scene("lettered", 3000)
        files = self.own_files()
        self.assertLessEqual(len(files), 1024)
        self.assertLessEqual({"aaa/f", "aza/*", "(other files)"}, set(files))
        self.assertEqual([sum(int(row[column]) for row in files.values()) for column in ("files", "bytes_written")],
                         [3000, 3000])
        self.assertIn("files", result.stderr)

    def test_a_signal_handler_may_write(self):
        for stacks in "off", "on":
            result = self.scene("in_handler", NESTLOG_STACKS=stacks)
            self.assertNotRegex(result.stderr, "ended|open")
            self.assertGreater(self.written()["log"], 500)  # less those that interrupt the recording of another

    def test_a_jump_out_of_a_call_ends_it(self):
        self.assertEqual(self.scene("time_out").stderr, "")
        self.assertEqual(self.moved(), {"open()": (3, 0, 0), "flock()": (2, 0, 0), "write()": (1, 0, 7)})

    def test_nothing_is_recorded_under_the_loaders_lock(self):
        self.scene("with_loaders_lock")
        self.assertEqual(self.written(), {"b": 1})

    def test_calls_are_not_fenced(self):
        self.assertEqual(self.scene("fenced").stdout, "2\n")
        self.assertEqual(self.written(), {"a": 1})

    def test_blocked_signals_are_no_sign_of_a_handler(self):
        self.scene("with_signals_blocked")
        self.assertEqual(self.written(), {"a": 7})

    def test_what_mpi_writes_is_counted_once(self):
        self.profile(PROGRAM, "beside_mpi", flags=["--io", *FILES], ranks=1)
        self.assertEqual(set(self.paths()), {"", "MPI_File_open", "MPI_File_write_at", "MPI_File_close", "open()",
                                             "read()", "MPI_Finalize"})
        self.assertEqual(set(self.own_files()), {"shared", "(failed opens)"})
        self.assert_row(self.own_files()["shared"], files=1, opens=2, bytes_written=100, bytes_read=30)

    def test_a_spool_has_the_files(self):
        self.scene("descriptors", status=None, NESTLOG_SPOOL="spool", NESTLOG_OUTPUT="missing/run.xml")
        self.run_here(NESTLOG, "recover", "spool", "-o", "files-csv:files.csv")
        self.assertEqual(self.written(), {"a": 127, "b": 11})


class Callers(cases.Case, sampled.Case):
    def test_with_stacks_a_call_is_a_leaf_under_its_callers(self):
        self.profile(PROGRAM, "beside_mpi", flags=["--all", *FILES], ranks=1)
        self.assert_row(self.paths()["main/play/beside_mpi/read()"], calls=1, **{"io/file_bytes_read": 30})
        self.assertEqual([path for path in self.paths() if "()/" in path], [])

    def test_a_handler_whose_signal_stays_open_gets_none_since_they_need_the_heap(self):
        self.run_here(PROGRAM, "in_open_handler", env={"NESTLOG_IO": "on", "NESTLOG_STACKS": "on",
                                                       "NESTLOG_OUTPUT": "run.csv"})
        self.assertEqual([path for path in sorted(self.paths()) if path.endswith("write()")],
                         ["main/play/in_open_handler/write()", "write()"])

"""The library's side of the spool: which files it makes, and when it removes them."""
import os
import shutil

from faults.spool_case import SpoolCase, many_paths, thread_count
from support.harness import ARGUMENT, FILE, Script, alone, printed, said, started


class Files(SpoolCase):
    def test_a_run_that_ends_well_removes_its_own_files_and_nothing_else(self):
        self.spooled(alone().die())
        (self.folder / "spool/notes.txt").write_text("mine")
        before = self.spool_files()
        for script, ranks in (started().mpi_finalize(), 3), (alone().finalize(), None), (alone(), None):
            result = self.spooled(script, ranks, status=0)
            self.assertEqual((self.spool_files(), result.stdout, result.stderr), (before, "", ""))

    def test_the_spool_changes_nothing_in_the_report(self):
        script = many_paths(Script().call("early", 0, 0).init("null"), 5000).finalize().call("late", 1, 2)
        self.play(script, outputs="plain.csv")
        self.spooled(script, status=0)
        self.assertEqual(self.read("run.csv"), self.read("plain.csv"))

    def test_it_is_kept_if_an_output_could_not_be_written(self):
        (self.folder / "out").mkdir()
        script = started().call("work", 0, 5)
        script.on(0).rmdir("out")
        result = self.spooled(script.mpi_finalize(), 2, "out/run.xml,run.csv", status=0)
        self.assertEqual(said(result), [
            "cannot write out/run.xml: No such file or directory",
            f"the spool is kept: nestlog recover {self.folder.resolve()}/spool makes the profile from it"])
        self.recover()
        self.assertEqual(self.read("got.csv"), self.read("run.csv"))

    def test_the_folder_is_made_and_may_name_the_batch_job(self):
        self.spooled(alone().chdir("/").die(), NESTLOG_SPOOL=" a b/%j/\r", SLURM_JOB_ID="77")
        self.assertRegex(os.listdir(self.folder / "a b/77")[0], r"^\d{8}-\d{6}-[0-9a-f]{9}\.rank0\.spool$")

    def test_the_first_ranks_setting_counts(self):
        script = Script().mpi_init()
        script.on(1).setenv("NESTLOG_SPOOL", "elsewhere")
        self.spooled(script.init("world").die(), 2)
        self.assertEqual((self.files(), len(self.spool_files())), (["spool"], 2))

    def test_off_makes_no_folder(self):
        for settings in {"NESTLOG": "off"}, {"NESTLOG_SPOOL": "OFF"}, {"NESTLOG_SPOOL": "none"}, {"NESTLOG_SPOOL": ""}:
            result = self.spooled(alone().die(), **settings)
            self.assertEqual((self.files(), result.stderr), ([], ""))

    def test_on_is_no_folder(self):
        result = self.spooled(alone().die(), NESTLOG_SPOOL="1")
        self.assertEqual((self.files(), printed(result), said(result)), (
            [], [f"0 init {ARGUMENT}"], ["NESTLOG_SPOOL=1 is ignored: it must be the path of a folder"]))

    def test_a_takeover_makes_one_job_of_all_ranks(self):
        script = Script().mpi_init().init("self").call("library", 0, 1).init("world").call("application", 1, 2)
        self.spooled(script.die(), 3)
        self.assertEqual((len(self.spool_files()), self.recover().stderr), (3, ""))
        self.assertEqual(self.column("ranks", "got.csv"), {"": 3, "application": 3, "library": 3})

    def test_a_new_init_after_the_end_spools_the_whole_run_again(self):
        script = many_paths(alone().call("first", 0, 1).finalize(), 5000).init("null").call("second", 1, 2)
        self.spooled(script.die())
        self.recover()
        self.assertEqual(len(self.paths("got.csv")), 5003)

    def test_a_forked_child_leaves_the_spool_alone(self):
        self.spooled(alone().begin("parent").fork().call("after", 1, 2).die())
        self.recover()
        self.assertEqual(list(self.paths("got.csv")), ["", "parent", "parent/after"])
        self.assertNotIn("child", [fact.get("name") for fact in self.xml("got.xml").findall("run/fact")])
        self.assertNotIn("exited", self.nestlog("status", "spool").stdout)


class Heartbeat(SpoolCase):
    def recovered_ns(self, path):
        self.recover()
        return self.column("time_mean_ns", "got.csv")[path]

    def test_there_is_a_thread_only_while_there_is_a_spool(self):
        process = self.start_script(Script().wait().init("null").wait().finalize().wait())
        before = thread_count(process)
        self.go_on(process)
        self.assertEqual(thread_count(process), before + 1)
        self.go_on(process)
        self.eventually(lambda: thread_count(process), lambda count: count == before)

    def test_it_does_not_keep_alive_a_program_whose_main_thread_left(self):
        started_by_a_worker = Script().on(thread=1).init("null").call("work", 0, 5).exit_thread().on()
        for script in alone().call("work", 0, 5), started_by_a_worker:
            self.spooled(script.exit_thread(), status=0)
            self.assertEqual((self.column("time_mean_ns")["work"], self.spool_files()), (5, []))
            (self.folder / "run.csv").unlink()

    def test_an_exit_from_inside_nestlog_waits_neither_for_it_nor_for_a_lock(self):
        for script in alone().begin("work").exit_in_clock().reset(), alone().begin("work").exit_in_clock().view("null"):
            self.spooled(script, status=0)
            self.assertEqual((list(self.paths()), self.spool_files()), (["", "work"], []))

    def test_an_open_event_counts_on_the_real_clock_while_nothing_is_called(self):
        self.start_script(Script().real_clock().init("null").begin("stuck").wait())
        self.eventually(lambda: self.recovered_ns("stuck"), lambda ns: ns > 2e9)

    def test_it_goes_on_for_workers_after_the_main_thread_left(self):
        script = Script().real_clock().init("null")
        script.on(thread=1).begin("stuck")
        self.go_on(self.start_script(script.wait().print("leaves").exit_thread()))
        before = self.recovered_ns("")
        self.eventually(lambda: self.recovered_ns(""), lambda ns: ns > before + 1e9)


class NoRoom(SpoolCase):
    def test_a_folder_that_cannot_be_made_is_one_line_and_one_status(self):
        (self.folder / "spool").write_text("a file")
        result = self.spooled(started().call("work", 0, 5).mpi_finalize(), 3, status=0)
        self.assertEqual(printed(result), [f"{rank} init {FILE}" for rank in range(3)])
        self.assertEqual(said(result), [f"cannot spool to {self.folder.resolve()}/spool on rank 0: Not a directory; "
                                        "a rank without a spool records in memory"])
        self.assertEqual(self.column("ranks")["work"], 3)

    def test_no_room_at_the_start_leaves_no_file(self):
        for limit in 0, 100000, 400000:  # for the header, for the first extent, for the second
            script = many_paths(Script(), 10000).file_limit(limit).init("null")
            result = self.spooled(script.finalize(), outputs="csv:-", status=0)
            self.assertIn("File too large", said(result)[0])
            self.assertEqual((result.stdout.count("\nMain Stage"), self.spool_files()), (10001, []))

    def test_a_spool_that_cannot_grow_keeps_what_came_before(self):
        script = many_paths(alone().file_limit(400000), 10000).call("e0", 30000, 40000).reset()
        self.spooled(script.die())
        self.recover()
        times = self.column("time_mean_ns", "got.csv")
        del times[""]
        self.assertGreater(len(times), 1000)
        self.assertEqual(times, {f"e{number}": 1 for number in range(len(times))})
        self.assertEqual(self.warnings(), ["the spool could not grow: File too large (once, rank 0); recording went on "
                                           "in memory, and the spool has nothing later"])

    def test_a_full_disk_gives_one_warning_and_a_whole_report(self):
        disk = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                'mount -t tmpfs -o size=1m none spool && "$@" && ls spool', "-"]
        (self.folder / "spool").mkdir()
        if not shutil.which("unshare") or self.run_here(*disk, "true", status=None).returncode:
            self.skipTest("this machine does not let the user mount a small disk")
        (self.folder / "script").write_text("".join(many_paths(alone(), 30000).finalize().lines))
        result = self.run_here(*disk, self.player, "script",
                               env={"NESTLOG_SPOOL": "spool", "NESTLOG_OUTPUT": "run.csv"})
        self.assertEqual(said(result), ["the spool could not grow: No space left on device (once, rank 0); recording "
                                        "went on in memory, and the spool has nothing later"])
        self.assertEqual((len(self.paths()), result.stdout), (30001, ""))

    def test_a_folder_that_is_removed_meanwhile_costs_the_run_nothing(self):
        process = self.start_script(many_paths(alone().wait(), 10000).finalize())
        shutil.rmtree(self.folder / "spool")
        self.assertEqual((self.go_on(process), process.wait(), len(self.paths())), ("", 0, 10001))

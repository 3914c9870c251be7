"""The folder STEM.spool: what it says, its bounds, and disks that fail. Without MPI, ranks are numbered by hand."""
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from endings import cases
from endings.cases import ODD_SYSTEM, PROGRAMS, RUN
from support.harness import NESTLOG, SECOND, alone, said

MINUTE = 60 * SECOND
GRACE_S = 0.2  # a busy machine only makes a wait longer
TORCHRUN = {"MASTER_ADDR": "localhost", "MASTER_PORT": "29500", "TORCHELASTIC_RUN_ID": "none"}


def ended_by(number, after=SECOND):
    return alone().begin("solve").call("setup", 0, 1).at(after).begin("assemble").signal(int(number))


class Case(cases.Case):
    def rank(self, rank, size, number, after=SECOND, **settings):
        return self.play(ended_by(number, after), outputs="run.xml", status=-number, RANK=str(rank),
                         WORLD_SIZE=str(size), **TORCHRUN, **settings)


class Wording(Case):
    def test_each_signal_is_named_and_ends_the_process_as_ever(self):
        for name in "SIGTERM SIGINT SIGHUP SIGXCPU SIGABRT SIGSEGV SIGBUS SIGILL SIGFPE".split():
            number = getattr(signal, name)
            self.assert_says_where(self.play(ended_by(number), status=-number), f"rank 0 got {name}")
            self.assertRegex(self.head(), f"^The run was cut short by {name} after 1.00 s")

    def test_the_head_has_the_first_ending_and_the_first_failure(self):
        for rank, number in (0, signal.SIGTERM), (2, signal.SIGSEGV), (1, signal.SIGFPE):
            result = self.rank(rank, 3, number, after=718 * MINUTE)
            self.assertEqual(len(said(result)), rank == 0)
        head = ("cut short by SIGTERM after 11 h 58 min; rank 2 crashed first, in solve/assemble, with SIGSEGV")
        self.assertEqual(self.head(), f"The run was {head}.")
        self.run_here(NESTLOG, "convert", "run.spool", "-o", "kept.xml,kept.csv")
        self.assert_valid("kept.xml")
        self.assertEqual(self.column("calls", "kept.csv")["solve/setup"], 3)
        self.assertEqual(self.xml("kept.xml").find("page/ending").get("text"), f"The run was {head}.")
        for verb in ["show", "kept.xml"], ["status", "run.spool"], ["diff", "kept.xml", "run.spool"]:
            self.assertIn(head, self.run_here(NESTLOG, *verb, env={"COLUMNS": "1000"}).stdout)

    def test_a_rank_that_was_killed_unheard_is_named(self):
        for rank, number in enumerate([signal.SIGTERM, signal.SIGKILL, signal.SIGTERM]):
            self.rank(rank, 3, number)
        self.assertRegex(self.head(), "; rank 1 did not save then, and may have been killed first.$")

    def test_a_spool_with_such_a_rank_does_not_blame_the_signal(self):
        for rank, number in enumerate([signal.SIGTERM, signal.SIGKILL]):
            self.rank(rank, 2, number, NESTLOG_SPOOL="spool")
        self.assertRegex(self.show("spool").stdout, "^play: 2 ranks")

    def test_the_file_of_the_run_before_is_not_taken_for_this_ones(self):
        self.play(ended_by(signal.SIGTERM), status=-signal.SIGTERM)
        self.assertIn("a run that was cut short or is still running has left run.spool; nestlog show reads that folder",
                      said(self.show("run.xml", status=2)))
        self.play(alone())
        self.assertEqual(said(self.show("run.xml")), [])
        os.utime(self.folder / "run.xml", (10**9, 10**9))
        self.assertEqual(said(self.show("run.xml")), [
            "run.xml is older than run.spool, which a later run left that was cut short or is still running"])


class LargeJobs(Case):
    def test_only_the_detailed_ranks_save_and_the_first_few_that_fail(self):
        for rank in 0, 1, 15, 16, 999:
            self.rank(rank, 1000, signal.SIGTERM)
        self.assertEqual(self.saved_ranks(), [0, 15, 999])
        self.rank(2, 1000, signal.SIGSEGV)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda rank: self.rank(rank, 1000, signal.SIGSEGV), [*range(3, 15), *range(16, 31)]))
        self.assertEqual(len(self.saved_ranks()), 3 + 16)
        self.assertIn("; rank 2 crashed first", self.head())

    def test_a_rank_that_saves_nothing_gives_the_others_their_time(self):
        (self.folder / "waits").write_text("".join(alone().print("ready").wait().lines))
        process = self.start(self.player, "waits", env={**TORCHRUN, "RANK": "1", "WORLD_SIZE": "1000"})
        process.stdout.readline()
        signalled = time.monotonic()
        process.terminate()
        self.assertEqual((self.finish(process).returncode, self.files()), (-signal.SIGTERM, ["waits"]))
        self.assertGreaterEqual(time.monotonic() - signalled, GRACE_S)


class Disks(Case):
    def setUp(self):
        super().setUp()
        self.odd = {"LD_PRELOAD": ODD_SYSTEM, "ODD_DISK": "disk", "ODD_SECONDS": "seconds"}

    def tell(self, name, text):
        (self.folder / "next").write_text(str(text))
        (self.folder / "next").rename(self.folder / name)

    def saves(self):
        return {file.name: file.stat().st_mtime_ns for file in self.folder.glob("run.spool/*.spool")}

    def test_a_disk_that_fails_costs_one_line_and_changes_no_status(self):
        for mood, cause in ("full", "there is no room"), ("stall", "the disk does not answer"):
            self.tell("disk", mood)
            result = self.play(ended_by(signal.SIGSEGV), status=-signal.SIGSEGV, **self.odd)
            self.assertEqual(said(result), [
                f"rank 0 got SIGSEGV, and cannot leave its recording in {self.folder.resolve()}/run.spool: {cause}"])

    def test_a_limit_on_the_size_of_files_changes_no_status(self):
        result = self.play(alone().file_limit(100).signal(int(signal.SIGTERM)), status=-signal.SIGTERM)
        self.assertRegex(said(result)[0], "there is no room$")

    def test_a_signal_in_the_middle_of_the_last_save_does_not_lose_it(self):
        self.tell("disk", "term")
        self.play(alone().call("solve", 0, 1).finalize(), status=-signal.SIGTERM, RANK="1", WORLD_SIZE="2", **self.odd)
        self.assertEqual(self.calls_by_rank("solve"), {1: 1})

    def test_a_long_run_is_saved_now_and_then_and_leaves_nothing(self):
        process = self.start_until_ready(*RUN, PROGRAMS / "ending", "finish", ranks=2, env=self.odd)
        self.assertEqual(self.files(), [])
        self.tell("seconds", 1000)
        first = self.eventually(lambda: len(self.saves()) == 2 and self.saves())
        self.assertRegex(self.head(), "^The run was cut short, or is still running; it was last saved after ")
        self.assertEqual(self.calls_by_rank("MPI_Allreduce"), {0: 5, 1: 5})
        self.tell("seconds", 1300)
        self.eventually(lambda: not first.items() & self.saves().items())
        result = self.finish(process)
        self.assertEqual((result.returncode, said(result), self.files()), (0, [], ["ranks.csv", "run.xml", "seconds"]))

    def test_a_save_that_is_cut_off_is_skipped_and_the_one_before_stays(self):
        process = self.start_until_ready(*RUN, PROGRAMS / "ending", "hang", env=self.odd)
        self.tell("seconds", 1000)
        whole, = self.eventually(self.saves)
        self.tell("disk", "die")
        process.terminate()
        self.assertEqual(self.finish(process).returncode, -signal.SIGKILL)
        self.assertEqual(said(self.show()),
                         [f"skipped run.spool/{whole}.part: it was cut off while it was being saved"])
        self.assertEqual(self.calls_by_rank("MPI_Allreduce"), {0: 5})

    def test_ranks_with_less_of_the_run_are_named_and_nothing_is_found(self):
        (self.folder / "waits").write_text("".join(alone().call("solve", 0, 10 * MINUTE).print("ready").wait().lines))
        process = self.start(self.player, "waits", env={**self.odd, **TORCHRUN, "RANK": "1", "WORLD_SIZE": "2",
                                                        "NESTLOG_OUTPUT": "run.xml"})
        process.stdout.readline()
        self.tell("seconds", 1000)
        self.eventually(self.saves)
        process.kill()
        self.rank(0, 2, signal.SIGTERM, after=12 * MINUTE)
        shown = self.show().stdout
        self.assertEqual(shown.splitlines()[:2], [
            "The run was cut short by SIGTERM after 12 min 0 s; "
            "rank 1 did not save then, and may have been killed first.",
            "Rank 1 was last saved after 10 min 0 s, so the ranks cannot be compared, and there are no findings."])
        self.assertNotIn("Findings", shown)

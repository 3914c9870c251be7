"""Lists of outputs, and outputs that fail."""
import re

from support.harness import ARGUMENT, FILE, Case, Script, alone, printed, said, started

OPENINGS = {"xml": "<?xml", "html": "<!DOCTYPE html", "folded": "Main Stage;work 5", "text": "play: 1 rank",
            "csv": "path,hash,parent_hash,", "ranks-csv": "path,hash,rank,"}


def work():
    return alone().call("work", 0, 5000)


def format_of(text):
    return next((name for name, opening in OPENINGS.items() if text.lower().startswith(opening.lower())), None)


class Lists(Case):
    def written(self, outputs, **settings):
        result = self.play(work().finalize(), outputs=outputs, **settings)
        files = {name: self.read(name) for name in self.files()}
        return {name: format_of(text)
                for name, text in {**files, "stdout": result.stdout, "stderr": result.stderr}.items() if text}

    def test_unset_or_empty_is_text_on_stderr(self):
        for outputs in None, "", " , ":
            self.assertEqual(self.written(outputs), {"stderr": "text"})

    def test_a_dash_is_text_on_stdout(self):
        self.assertEqual(self.written("-"), {"stdout": "text"})

    def test_none_writes_nothing(self):
        self.assertEqual(self.written(" None "), {})

    def test_the_extension_gives_the_format(self):
        self.assertEqual(self.written("a.xml,a.html,a.folded,a.txt,a.CSV"),
                         {"a.xml": "xml", "a.html": "html", "a.folded": "folded", "a.txt": "text", "a.CSV": "csv"})

    def test_a_named_format_beats_the_extension(self):
        self.assertEqual(self.written("ranks-csv:a.csv,folded:b,xml:-"),
                         {"a.csv": "ranks-csv", "b": "folded", "stdout": "xml"})

    def test_blanks_and_spare_commas_are_allowed(self):
        self.assertEqual(self.written(" my run.xml ,, csv : b ,"), {"my run.xml": "xml", "b": "csv"})

    def test_petscs_spellings_work(self):
        self.assertEqual(self.written(":a:ascii_xml,:b:ascii_flamegraph,:c"), {"a": "xml", "b": "folded", "c": "text"})

    def test_petscs_names_of_the_streams_are_no_files(self):
        result = self.play(alone().at(1000).finalize(), outputs=":stdout:ascii_flamegraph,:stderr:ascii_flamegraph")
        self.assertEqual((result.stdout, result.stderr, self.files()), ("Main Stage 1\n", "Main Stage 1\n", []))

    def test_percent_j_is_the_batch_job(self):
        self.assertEqual(self.written("run-%j-100%%.xml", SLURM_JOB_ID="4711"), {"run-4711-100%.xml": "xml"})

    def test_percent_j_is_the_process_outside_a_batch_job(self):
        outside = dict.fromkeys(["PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", "JOB_ID"], "")
        self.assertRegex(" ".join(self.written("%j.xml", **outside)), r"^\d+\.xml$")

    def test_percent_r_is_the_writing_rank(self):
        self.play(Script().mpi_init().init("self").mpi_finalize(), 2, "%r.xml")
        self.assertEqual(self.files(), ["0.xml", "1.xml"])


class Places(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "sub").mkdir()

    def test_the_settings_paths_start_from_the_folder_of_init_and_a_views_from_its_own(self):
        self.play(work().chdir("sub").view("null", "view.xml").finalize(), outputs="run.xml")
        self.assertEqual((self.files(), self.xml("sub/view.xml").tag), (["run.xml", "sub"], "nestlog"))

    def test_a_link_to_a_file_that_is_not_there_yet_is_written_through(self):
        (self.folder / "deep").mkdir()
        (self.folder / "deep/second").symlink_to("real.csv")
        (self.folder / "run.csv").symlink_to("deep/second")
        self.play(alone().finalize(), outputs="run.csv")
        self.assertEqual(((self.folder / "run.csv").is_symlink(), list(self.paths("deep/real.csv"))), (True, [""]))

    def test_a_link_stays_a_link(self):
        (self.folder / "sub/real.xml").write_text("old")
        (self.folder / "run.xml").symlink_to("sub/real.xml")
        self.play(work().finalize(), outputs="run.xml")
        self.assertEqual(format_of(self.read("sub/real.xml")), "xml")

    def test_a_failure_at_the_end_spares_the_other_outputs(self):
        result = self.play(work().rmdir("sub").finalize(), outputs="sub/run.xml,run.csv")
        self.assertEqual(result.stderr, "nestlog: cannot write sub/run.xml: No such file or directory\n")
        self.assertEqual((printed(result), self.files()), ([f"0 finalize {FILE}"], ["run.csv"]))

    def test_if_all_fail_the_tree_goes_to_stderr(self):
        result = self.play(work().rmdir("sub").finalize(), outputs="sub/run.xml")
        self.assertRegex(result.stderr, re.compile(r"^  work +5\.00 us", re.MULTILINE))


class Failures(Case):
    def test_an_output_that_cannot_be_written_is_reported_at_init_to_all_ranks(self):
        result = self.play(started().print_error().mpi_finalize(), 2, "missing/run.xml,run.csv")
        message = "cannot write missing/run.xml: No such file or directory"
        self.assertEqual(printed(result), [f"0 {message}", f"0 init {FILE}", f"1 {message}", f"1 init {FILE}"])

    def test_an_unknown_format_is_reported_with_the_known_ones(self):
        for item in "run.pdf", "pdf:run", "run":
            result = self.play(alone().signal(9), outputs=item, status=-9)
            self.assertEqual(printed(result), [f"0 init {ARGUMENT}"])
            self.assertRegex(said(result)[0], f'^cannot tell the format of "{item}": write FORMAT:PATH, .* xml')

    def test_the_check_at_init_leaves_nothing_behind(self):
        self.play(alone().signal(9), status=-9)
        self.assertEqual(self.files(), [])

    def test_a_file_that_cannot_be_finished_leaves_the_old_one(self):
        (self.folder / "run.xml").write_text("old")
        result = self.play(work().file_limit(100).finalize(), outputs="run.xml")
        self.assertEqual(said(result), ["cannot write run.xml: File too large"])
        self.assertEqual((self.files(), self.read("run.xml")), (["run.xml"], "old"))

    def test_a_full_device_is_reported(self):
        result = self.play(work().finalize(), outputs="xml:/dev/full,run.csv")
        self.assertEqual(said(result), ["cannot write /dev/full: No space left on device"])

    def test_a_failed_view_returns_on_all_ranks_and_recording_goes_on(self):
        result = self.play(started().view("world", "missing/view.xml").call("work", 0, 1).mpi_finalize(), 2)
        self.assertEqual(printed(result), [f"0 view {FILE}", f"1 view {FILE}"])
        self.assertEqual(self.column("calls"), {"": 2, "work": 2})

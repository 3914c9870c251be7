"""`nestlog survey`, on profiles whose clock was driven and on summaries that are written here."""
import gzip
import os
import pty
import re
import shutil
import signal
import subprocess
import time

from sites.summaries import head, write_site
from support.harness import ENVIRONMENT, NESTLOG, SECOND, SOURCE, Case, alone, parse_csv, said, started

STORED = SOURCE / "tests/command/stored"


def late_rank():
    """Of 10 s, rank 0 waits for 8."""
    script = started()
    script.on(0).call("work", 0, 2 * SECOND).begin("MPI_Barrier", "mpi").at(10 * SECOND).end("MPI_Barrier")
    script.on(1).call("work", 0, 10 * SECOND)
    return script.at(10 * SECOND).mpi_finalize()


class Survey(Case):
    def setUp(self):
        super().setUp()
        self.site = self.folder / "site"
        self.site.mkdir()

    def survey(self, *options, **settings):
        return self.run_here(NESTLOG, "survey", "site", *options, env={"COLUMNS": "200"}, **settings)

    def table(self, columns, *options):
        return [" ".join(row[column] for column in columns.split())
                for row in parse_csv(self.survey("-o", "csv:-", *options).stdout)]


class Profiles(Survey):
    def test_a_row_has_the_runs_figures_with_or_without_a_summary(self):
        self.play(late_rank(), 2, "site/run.xml", USER="alice", SLURM_JOB_ACCOUNT="physics", PBS_JOBID="7",
                  SLURM_STEP_ID="2")
        text = self.read("site/run.xml")
        (self.site / "packed.XML.GZ").write_bytes(gzip.compress(text.encode()))
        (self.site / "whole.xml").write_text(re.sub("<summary .*", "", text, count=1))
        rows = parse_csv(self.survey("-o", "csv:-").stdout)
        self.assertEqual([row["file"] for row in rows], ["site/packed.XML.GZ", "site/run.xml", "site/whole.xml"])
        for row in rows:
            self.assert_row(row, user="alice", account="physics", job=7, step=2, program="play", ranks=2, cores=2,
                            started=self.xml("site/run.xml").find("run").get("started"), elapsed_ns=10 * SECOND,
                            core_seconds=20, lost_core_seconds=8, io_share=0, blocked_share="", absent_share=0,
                            finding="late-rank", ending="")
            self.assertEqual((float(row["compute_share"]), float(row["mpi_share"])), (0.6, 0.4))

    def test_a_thread_counts_only_if_it_can_have_a_processor(self):
        self.play(alone().at(SECOND).finalize(), outputs="site/run.xml", OMP_NUM_THREADS="4096")
        self.assertEqual(self.table("ranks cores"), [f"1 {len(os.sched_getaffinity(0))}"])

    def test_every_stored_profile_is_read(self):
        shutil.copytree(STORED, self.site, dirs_exist_ok=True)
        result = self.survey("-o", "csv:-")
        self.assertEqual(result.stderr, "")
        self.assertCountEqual([row["file"] for row in parse_csv(result.stdout)],
                              [f"site/{file.name}" for file in STORED.glob("*.xml")])

    def test_each_job_of_a_folder_that_was_cut_short(self):
        for seconds in 3, 5:
            self.play(alone().call("work", 0, seconds * SECOND).signal(int(signal.SIGTERM)), outputs="site/run.xml",
                      status=-signal.SIGTERM)
        self.assertCountEqual(self.table("file core_seconds ending"),
                              ["site/run.spool 3 SIGTERM", "site/run.spool 5 SIGTERM"])

    def test_a_run_that_is_also_a_page_a_folder_or_compressed_counts_once(self):
        self.play(alone().at(SECOND).signal(int(signal.SIGTERM)), outputs="site/run.xml", status=-signal.SIGTERM)
        self.run_here(NESTLOG, "convert", "site/run.spool", "-o", "site/a.html,site/run.xml,site/run.xml.gz")
        self.assertEqual(self.table("file", "./site/"), ["./site/run.xml"])


class Tables(Survey):
    def setUp(self):
        super().setUp()
        write_site(self.site)

    def test_the_text_ranks_programs_and_users(self):
        self.assertEqual(self.survey().stdout, """\
6 runs from 2026-01-05 to 2026-03-01, 1 of them cut short or still running: 1000 core-hours, of which 350 were lost
Time: compute 65.0%, MPI 15.0%, files 20.0%

program  runs  core-hours  lost  share    MPI  files  commonest finding
wrf         2         400   200  50.0%         50.0%  one-writer (2 of 2)
lmp         3         400   100  25.0%  25.0%         late-rank (1 of 3)
pw.x        1         200    50  25.0%  25.0%

user   runs  core-hours  lost  share    MPI  files  commonest finding
alice     3         600   250  41.7%   8.3%  33.3%  one-writer (2 of 3)
bob       2         200    50  25.0%  25.0%         unmarked (2 of 2)
carol     1         200    50  25.0%  25.0%

A core's time is lost when its rank does not compute. Shares are of the core-hours.
""")

    def test_any_keys_in_any_spelling(self):
        self.assertEqual(self.table("account month runs lost_core_seconds cut_short", "--by",
                                    " Account, MONTH,,account"),
                         ["climate 2026-02 2 720000 0", " 2026-03 1 180000 1", "climate 2026-01 1 180000 0",
                          " 2026-01 1 90000 0", " 2026-02 1 90000 0"])
        self.assertIn('--by needs a list of user, account, program, month, not "host"',
                      self.survey("--by", "host", status=2).stderr)

    def test_since_a_month_a_day_or_a_time(self):
        for date, jobs in ("2026-02", "4256"), (" 2026-02-05 ", "256"), ("2026-02-05T12:00:01Z", "56"), ("2027-01", ""):
            self.assertEqual(self.table("job", "--since", date), list(jobs))
        for date in "2026-02-30", "02/03/2026", "26-02-03", "yesterday":
            self.assertIn("--since needs a date such as", self.survey("--since", date, status=2).stderr)

    def test_a_long_table_sums_the_rest_unless_it_was_asked_for(self):
        for i in range(12):
            (self.site / f"more{i}.xml").write_text(head(f"code{i}", "bob", "2026-01-10", 4))
        self.assertRegex(self.survey().stdout, r"\n\(5 others\) +5 +20 +5 +25.0%")
        self.assertEqual(self.survey("--by", "program").stdout.count("\ncode"), 12)

    def test_an_unknown_loss_is_not_zero(self):
        (self.site / "blind.xml").write_text(head("wrf", "alice", "2026-01-10", 1000, lost=0, mpi=None))
        self.assertEqual(self.table("program core_seconds lost_core_seconds io_share", "--by", "program")[0],
                         "wrf 5040000 720000 0.5")
        self.assertIn("The losses and shares leave out 1 run whose time in MPI is not known.", self.survey().stdout)

    def test_names_stay_text(self):
        name = "=cmd|'/c calc'!A1,\"<b>\u202e"
        (self.site / "odd.xml").write_text(head(name, "\n", "2026-01-10", 10**6))
        self.assertEqual(self.table("program user", "--by", "program,user")[0],
                         "'" + name[:-1] + "\\xe2\\x80\\xae \\x0a")
        self.assertNotIn("\u202e", self.survey("-o", "-,survey.xml").stdout)
        self.assertEqual(self.xml("survey.xml").find("table/row").get("program"), name)


class Faults(Survey):
    def test_what_cannot_be_read_is_named_and_the_rest_go_on(self):
        write_site(self.site / "deeper")
        good = head("lmp", "bob", "2026-01-10", 4)
        files = {"empty.xml": b"", "cut.xml": good[:100].encode(), "broken.xml.gz": gzip.compress(good.encode())[:40],
                 "negative.xml": good.replace('cores="4"', 'cores="-4"').encode(), "other.html": b"<html><p>hello",
                 "run.spool/01-1.rank0.spool": b"x" * 9000}
        (self.site / "run.spool").mkdir()
        for name, content in {**files, "notes.txt": b"no profile", ".nestlog-1-2.part": b""}.items():
            (self.site / name).write_bytes(content)
        os.mkfifo(self.site / "pipe.xml")
        (self.site / "link.xml").symlink_to("deeper/1.xml")
        (self.site / "loop").symlink_to(".")
        result = self.survey()
        self.assertRegex(result.stdout, r"^6 runs .*\n.*\n8 files could not be read.\n")
        self.assertCountEqual(re.findall(r"site/([\w./-]+)", result.stderr), [*files, "pipe.xml", "link.xml"])
        self.assertIn("8 of the files could not be read, and the survey is of the rest", said(result))

    def test_a_terminal_is_told_of_progress_after_a_second(self):
        write_site(self.site)
        os.mkfifo(self.folder / "slow.xml")
        screen, terminal = pty.openpty()
        with subprocess.Popen([NESTLOG, "survey", "site", "slow.xml", "-o", "none"], cwd=self.folder,
                              env=ENVIRONMENT, stderr=terminal), open(self.folder / "slow.xml", "w") as slow:
            time.sleep(1.1)
            slow.write(head("lmp", "bob", "2026-01-10", 4))
        os.write(terminal, b"\n")
        os.close(terminal)
        with open(screen, "rb") as shown:
            self.assertRegex(shown.readline(), rb"\r\x1b\[Kread 7 profiles\r\x1b\[K\r\n$")

    def test_no_runs_are_a_survey_and_no_folder_is_an_error(self):
        self.assertEqual(self.survey("-o", "-,empty.html,empty.csv").stdout, "0 runs\n")
        self.assertEqual(said(self.survey("missing", status=2)), ["cannot read missing: No such file or directory"])

    def test_a_survey_is_no_profile(self):
        self.survey("-o", "site/survey.html")
        self.assertRegex(self.survey().stderr, "survey.html:.* this is a survey, not a profile")

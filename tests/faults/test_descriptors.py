"""The program's descriptors are its own, and ours lose nothing to what it does with them."""
import os
import signal

from faults.spool_case import SpoolCase
from support.harness import BUILD, alone, said

HOST = BUILD / "tests/hostile_host"
EVENTS = 5000
EVERYTHING = {"NESTLOG_SPOOL": "spool", "NESTLOG_METRICS": "io,papi/perf::TASK-CLOCK"}


class Descriptors(SpoolCase):
    def host(self, steps, status=0, **settings):
        return self.run_here(HOST, *steps.split(), env=settings, status=status)

    def assert_data_is_untouched(self):
        self.assertTrue((self.folder / "data").read_bytes() == b"D" * (1 << 20))

    def test_a_file_that_takes_the_numbers_of_ours_is_left_alone(self):
        self.host("init close open record finalize check", NESTLOG_OUTPUT="run.csv", **EVERYTHING)
        self.assert_data_is_untouched()
        self.assertEqual((len(self.paths()), self.spool_files()), (EVENTS + 1, []))

    def test_the_spool_goes_on(self):
        self.host("init close open record die", status=-signal.SIGKILL, **EVERYTHING)
        self.recover()
        self.assertEqual(len(self.paths("got.csv")), EVENTS + 1)

    def test_a_file_that_takes_the_number_of_stderr_gets_no_report_and_the_run_is_kept(self):
        for start in "init close_stderr open", "close_stderr open init", "close_stderr init open":
            self.host(f"{start} record finalize check", NESTLOG_THRESHOLD="a slip", **EVERYTHING)
            self.assert_data_is_untouched()
            report, = self.folder.glob("nestlog.*.txt")
            self.assertEqual(report.read_text().count("\n  event_"), EVENTS)
            report.unlink()

    def test_a_slow_pipe_gets_every_line(self):
        for hazard in "timer", "nonblock":
            result = self.run_here("sh", "-c", f'"$0" init record {hazard} finalize | (sleep 0.3; cat)', HOST,
                                   env={"NESTLOG_OUTPUT": "csv:-"})
            self.assertEqual((result.stdout.count("\n"), result.stderr), (EVENTS + 2, ""))

    def test_with_no_descriptor_free_the_text_reaches_stderr(self):
        result = self.run_here("sh", "-c", 'ulimit -n 64; "$0" init record use_all finalize', HOST,
                               env={"NESTLOG_OUTPUT": "run.xml"})
        self.assertEqual((said(result), result.stderr.count("\n  event_")),
                         (["cannot write run.xml: Too many open files"], EVENTS))

    def test_a_pipe_that_nobody_reads_holds_up_neither_the_job_nor_the_files(self):
        os.mkfifo(self.folder / "fifo.xml")
        result = self.play(alone().finalize(), outputs="fifo.xml,safe.xml")
        self.assertEqual(said(result), ["cannot write fifo.xml: nobody reads it"])
        self.assert_valid("safe.xml")

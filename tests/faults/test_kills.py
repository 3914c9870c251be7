"""A process that grows without rest is killed and read at any moment. NESTLOG_KILLS makes the series longer."""
import os
import random
import shutil
import signal
import struct
import time

from faults.spool_case import CHURN, NEVER_US, SpoolCase

KILLS = int(os.environ.get("NESTLOG_KILLS", 200))


class Churn(SpoolCase):
    def setUp(self):
        super().setUp()
        self.start_afresh()

    def start_afresh(self):
        shutil.rmtree(self.folder / "spool", ignore_errors=True)
        (self.folder / "witness").write_bytes(bytes(24))

    def stop(self, process):
        process.kill()
        process.wait()

    def witness(self):
        """The calls that have ended, and whether init has."""
        first, second, is_started = struct.unpack("3Q", (self.folder / "witness").read_bytes())
        return first + second, is_started

    def recovered_calls(self):
        result = self.nestlog("recover", "spool", "-o", "csv:-")
        self.assertEqual(result.stderr, "")
        return sum(int(line.split(",", 7)[6]) for line in result.stdout.splitlines() if "/leaf " in line)

    def test_a_kill_at_any_moment_loses_no_finished_call(self):
        moments = random.Random(1)
        for _ in range(KILLS):
            microseconds = int(50 * 1000**moments.random())
            with self.subTest(microseconds=microseconds):
                self.start_afresh()
                self.run_here(CHURN, "witness", microseconds, env={"NESTLOG_SPOOL": "spool"}, status=-signal.SIGKILL)
                calls, is_started = self.witness()
                if is_started:  # each thread may be in one more, and the worker may have been in one during init
                    self.assertIn(self.recovered_calls() - calls, range(-1, 3))
                else:
                    self.assertIn(self.nestlog("recover", "spool", status=None).returncode, (0, 2))

    def test_nor_does_a_kill_just_as_the_file_has_grown(self):
        for size in 1 << 19, 1 << 20, 1 << 21, 1 << 22:
            process = self.start(CHURN, "witness", NEVER_US)
            self.eventually(self.witness, lambda seen: seen[1], pause=0)
            self.eventually(self.spool_files()[0].stat, lambda status: status.st_size > size, pause=0)
            self.stop(process)
            self.assertIn(self.recovered_calls() - self.witness()[0], range(-1, 3))
            self.start_afresh()

    def test_a_save_at_any_moment_is_whole_though_another_thread_goes_on(self):
        moments = random.Random(2)
        for _ in range(KILLS // 4):
            process = self.start(CHURN, "witness", NEVER_US, NESTLOG_SPOOL="", NESTLOG_OUTPUT="saved.csv")
            self.eventually(self.witness, lambda seen: seen[1], pause=0)
            time.sleep(0.02 * moments.random())
            before = self.witness()[0]
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
            (self.folder / "saved.spool").rename(self.folder / "spool")
            self.assertIn(self.recovered_calls(), range(before, self.witness()[0] + 3))
            self.start_afresh()

    def test_a_job_can_be_read_while_it_grows(self):
        for _ in range(KILLS // 20):
            process = self.start(CHURN, "witness", NEVER_US)
            self.eventually(self.witness, lambda seen: seen[1], pause=0)
            for _ in range(2):
                before, calls, after = self.witness()[0], self.recovered_calls(), self.witness()[0]
                self.assertTrue(before - 3 <= calls <= after + 2, (before, calls, after))
            self.stop(process)
            self.start_afresh()

"""Forks beside a thread that records, and a heartbeat. The run ends well, so a race that is found fails it."""
from faults.spool_case import CHURN, NEVER_US, SpoolCase


class Forks(SpoolCase):
    def test_children_forked_beside_a_busy_thread_neither_hang_nor_record(self):
        self.run_here(CHURN, "witness", NEVER_US, "forks",
                      env={"NESTLOG_SPOOL": "spool", "NESTLOG_OUTPUT": "run.xml", "TSAN_OPTIONS": "atexit_sleep_ms=0"})
        self.assertNotIn("in a child", self.read("run.xml"))
        self.assertEqual((self.files(), self.spool_files()), (["run.xml", "spool", "witness"], []))

"""Each limit of recording, ten times over, under a cap on memory. The limits of four million are passed by a tenth,
unless NESTLOG_FULL_LIMITS is set."""
import os

from faults.spool_case import SpoolCase
from support.harness import BUILD, MEMORY, said

MILLIONS = 40000000 if os.environ.get("NESTLOG_FULL_LIMITS") else 4400000


class Limits(SpoolCase):
    def exceed(self, what, count, megabytes=256, outputs="run.csv", finalize=0, **settings):
        """How many were taken."""
        self.result = self.run_here(BUILD / "tests/excess", what, count, megabytes,
                                    env={"NESTLOG_OUTPUT": outputs, **settings})
        taken, _, _, status = self.result.stdout.split()
        self.assertEqual(int(status), finalize)
        return int(taken)

    def assert_said(self, words):
        self.assertEqual([words in line for line in said(self.result)], [True], self.result.stderr)

    def test_what_is_registered_is_refused_at_its_limit(self):
        for what, count, taken in (("bytes", 655360, 64), ("metrics", 40960, 4095), ("keys", 10240, 1024),
                                   ("names", MILLIONS, 4000000 - 1)):  # "all" is a name, and flops a metric
            self.assertEqual(self.exceed(what, count, 1024), taken, what)
            self.assertEqual(list(self.paths()), ["", "all"])

    def test_levels(self):
        self.assertEqual(self.exceed("levels", 1024000), 1023)
        self.assertEqual(len(self.paths()), 1025)
        self.assert_said("more than 1024 levels deep (1022977 times")

    def test_routes(self):
        self.exceed("routes", 2560)
        self.assert_row(self.paths()["all"], iterations=2560)

    def test_mistakes(self):
        self.exceed("mistakes", 630)
        self.assert_said("629 more of this kind")

    def test_loops(self):
        self.exceed("loops", 655350, 1024, "run.folded,run.txt")
        self.assert_said("limit on paths, amounts or loops was reached")
        self.assertRegex(self.read("run.txt"), r"\n  all +655 us")

    def test_amounts(self):
        self.exceed("amounts", MILLIONS, 2048, "run.folded")
        self.assert_said("limit on paths, amounts or loops was reached")

    def test_paths_leave_a_spool_if_there_is_no_memory_for_the_report(self):
        taken = self.exceed("paths", MILLIONS, 768, finalize=MEMORY, NESTLOG_SPOOL="spool")
        self.assertEqual(taken, 4000000 - 1002)  # less "all" and the paths above the innermost
        self.assertIn("the spool is kept", self.result.stderr)
        self.assertEqual((self.files(), len(self.spool_files())), (["run.spool", "spool"], 1))
        self.assertIn("the recordings are kept in", self.result.stderr)

    def test_a_spool_recovers_the_run_that_memory_ran_out_on(self):
        taken = self.exceed("paths", 1000000, 96, finalize=MEMORY, NESTLOG_SPOOL="spool")
        self.assertIn(taken, range(1000, 1000000))
        text = self.nestlog("recover", "spool").stdout
        self.assertRegex(text, r"\n  all +1\.00 ms")
        self.assertIn("there was no memory to record", text)

"""What CTest is told of skipped tests."""
import sys

from support.harness import SOURCE, Case

SKIPS = "    def test_a(self): self.skipTest('no widget')\n"
PASSES = "    def test_b(self): pass\n"


class Runner(Case):
    def assert_status(self, tests, status, **env):
        (self.folder / "some.py").write_text(f"import unittest\nclass Some(unittest.TestCase):\n{tests}")
        self.run_here(sys.executable, "-B", "-m", "support.runner", "some.py", status=status,
                      env={"PYTHONPATH": str(SOURCE / "tests"), "NESTLOG_BUILD": str(self.folder), **env})

    def test_a_file_whose_tests_are_all_skipped_is_skipped(self):
        self.assert_status(SKIPS, 77)

    def test_a_single_skip_is_listed(self):
        self.assert_status(SKIPS + PASSES, 0, NESTLOG_MAY_SKIP="widget")
        self.assertEqual(self.read("skipped.txt"), "some.Some.test_a: no widget\n")

    def test_a_skip_that_is_not_allowed_fails(self):
        self.assert_status(SKIPS + PASSES, 1, NESTLOG_MAY_SKIP="gadget")

    def test_a_file_without_tests_fails(self):
        self.assert_status("    pass\n", 1)

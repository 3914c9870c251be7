"""Sampling at the highest rate harms no program. NESTLOG_SOAK_SECONDS makes it longer."""
import os

from stacks import sampled
from stacks.sampled import PROGRAMS
from support.harness import said

SECONDS = int(os.environ.get("NESTLOG_SOAK_SECONDS", 6))


class Soak(sampled.Case):
    def test_hostile_threads_run_as_ever_and_broken_stacks_are_named(self):
        if not (PROGRAMS / "soak").exists():
            self.skipTest("this build has no C++ compiler")
        result = self.sample(PROGRAMS / "soak", SECONDS, PROGRAMS / "liblate.so", flags=["--spool", "spool"],
                             env={"NESTLOG_STACKS": "10000"}, timeout=SECONDS + 120)
        self.assertEqual(result.stdout, "0 1\n")
        line, = (line for line in said(result) if not line.endswith("the program blocked SIGWINCH"))  # as one does
        self.assertRegex(line, r"^[\d.]+% of the samples could not be unwound")
        for name in "lying_kernel", "recurse":
            self.assertTrue(any(path.startswith("(not unwound)") and name in path for path in self.paths()), name)

"""A short seeded pass of libFuzzer over the readers. NESTLOG_FUZZ_RUNS makes it longer."""
import os
import re

from command.cases import CommandCase, every_feature
from command.petsc_reports import NEW_LAYOUT, OLD_LAYOUT

RUNS = int(os.environ.get("NESTLOG_FUZZ_RUNS", 5000))


class Fuzz(CommandCase):
    def test_readers(self):
        fuzzer = self.built("tests/fuzz_readers")
        self.record(every_feature(), 3)
        self.nestlog("convert", "run.xml", "--subtree", "steps", "--depth", 1, "-o", "steps.xml,steps.folded")
        for name in "run.xml", "steps.xml":  # less the page, which readers skip, and what differs from run to run
            text = re.sub(r'(?s)<page.*(?=</nestlog>)|<fact kind="(program|host)"[^>]*>', "", self.read(name))
            self.write(name, re.sub('started="[^"]*"', 'started="2026-01-31T12:00:00Z"', text))
        self.write("new.xml", NEW_LAYOUT)
        self.write("old.xml", OLD_LAYOUT)
        result = self.run_here(fuzzer, "-seed=1", f"-runs={RUNS}", "-timeout=20", ".", timeout=600 + RUNS / 10,
                               env={"ASAN_OPTIONS": "detect_leaks=1"})
        self.assertIn(f"Done {RUNS} runs", result.stderr)

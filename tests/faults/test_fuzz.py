"""A short seeded pass of libFuzzer over the reader of spool files. NESTLOG_FUZZ_RUNS makes it longer."""
import os
import re

from faults.spool_case import SpoolCase, some_of_everything
from support.harness import alone

RUNS = int(os.environ.get("NESTLOG_FUZZ_RUNS", 5000))


def as_patches(content):
    """The form that fuzz_spool.c takes."""
    return b"".join(match.start().to_bytes(3, "little") + len(match[0]).to_bytes(2, "little") + match[0]
                    for match in re.finditer(rb"[^\0](\0{0,64}[^\0])*\0{0,16}", content))


class Fuzz(SpoolCase):
    def test_spool_files(self):
        fuzzer = self.built("tests/fuzz_spool")
        script = some_of_everything(alone()).begin("open").iteration().gauge("peak", 3).here()
        script.on(thread=1).attach().begin("kernel").add("io/written", 1, "B")
        self.spooled(script.die())
        (self.folder / "corpus").mkdir()
        (self.folder / "corpus/seed").write_bytes(as_patches(self.spool_files()[0].read_bytes()))
        result = self.run_here(fuzzer, "-seed=1", f"-runs={RUNS}", "-timeout=20", "corpus",
                               timeout=600 + RUNS / 10, env={"ASAN_OPTIONS": "detect_leaks=1"})
        self.assertIn(f"Done {RUNS} runs", result.stderr)

"""The sampler beside threads that record, for the thread sanitizer above all."""
from stacks import sampled


class Threads(sampled.Case):
    def test_samples_snapshots_and_resets_leave_the_counts_exact(self):
        self.run_built("tests/stacks/sampled_threads", NESTLOG_STACKS="1000")
        self.assert_row(self.paths()["task"], calls=60)
        self.assertIn("kernel", [row["name"] for row in self.paths().values()])

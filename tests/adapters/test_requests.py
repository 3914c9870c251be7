"""The table of requests, which threads share without a lock."""
from adapters import profiled


class Requests(profiled.Case):
    def test_each_wait_counts_its_own_receives_while_other_threads_reuse_the_handles(self):
        self.assertEqual(self.run_here(profiled.PROGRAMS / "shared_requests").stdout, "0 rounds were miscounted\n")

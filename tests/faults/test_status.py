"""nestlog status."""
import time

from faults.spool_case import SpoolCase, many_paths, stuck_job, with_header_field
from support.harness import NESTLOG, SECOND, TIMEOUT, alone, started


class Status(SpoolCase):
    def status(self):
        return self.nestlog("status", "spool").stdout

    def once_it_says(self, words):
        return self.eventually(self.status, lambda text: words in text)

    def test_the_odd_rank_of_a_hung_job_comes_first(self):
        script = stuck_job(4, 2)
        script.on(0).wait()
        self.start_script(script.barrier(), 4)
        self.assertRegex(self.status(), r"^job [-0-9a-f]+, play: 4 ranks on 1 host, 820 s\n\n"
                                        r"rank 2: solve/halo/MPI_Waitall for 810 s\n"
                                        r"ranks 0-1 and 3: solve/norm for 809 s to 812 s\n"
                                        r"workers of ranks 0-3: worker for 0 s\n\n")
        self.once_it_says("ranks 0-3: last heartbeat 0 s ago\n")

    def test_the_heartbeat_passes_on_the_latest_reading_of_a_users_clock(self):
        self.start_script(alone().begin("solve").call("step", 0, 7 * SECOND).wait())
        self.once_it_says("rank 0: solve for 7.00 s\n")

    def test_a_process_that_is_silent_is_named(self):
        self.spooled(alone().die())
        self.assertRegex(self.once_it_says("dead"),
                         r"rank 0: outside all events\n\nrank 0: last heartbeat \d+ s ago; dead or stopped\n$")

    def test_the_rank_that_fell_silent_first_is_named(self):
        self.spooled(started().die(), 3)
        now = int(time.time())
        for file, seconds in zip(self.spool_files(), (100, 500, 100)):
            file.write_bytes(with_header_field(file.read_bytes(), "heard", "q", now - seconds))
        self.assertRegex(self.status(), r"ranks 0-2: last heartbeat 1\d\d s ago; dead or stopped; "
                                        r"rank 1 was the first, 5\d\d s ago\n")

    def test_ranks_that_wait_in_the_finalize_are_told_apart(self):
        script = started()
        script.on(0).begin("late").wait()
        self.start_script(script.mpi_finalize(), 3)
        self.once_it_says("ranks 1-2: last heartbeat 0 s ago; finalizing\n")

    def test_a_rank_that_left_by_exit_is_named_and_so_is_a_missing_one(self):
        script = started().barrier()
        script.on(1).exit(1)
        self.spooled(script.barrier(), 3)
        self.spool_files()[2].unlink()
        self.assertRegex(self.status(), r"rank 1: exited \d+ s ago\n(.*\n)?there is no recording of rank 2;")

    def test_a_rank_whose_disk_is_full_is_not_called_dead(self):
        self.start_script(many_paths(alone().file_limit(400000), 10000).wait())
        self.assertRegex(self.status(), r"rank 0: stopped spooling \d+ s ago\nthe spool could not grow: File too large")

    def test_names_stay_text(self):
        self.spooled(alone().begin("a\x1b[2J\nb").die())
        self.assertIn("rank 0: a\\x1b[2J\\nb for 0 s\n", self.status())

    def test_the_report_leaves_out_the_middle_of_a_long_list(self):
        script = started()
        for rank in range(15):
            script.on(rank).begin(f"at {min(rank, 13)}")
        self.spooled(script.die(), 15)
        self.assertEqual(self.status().count(": at "), 14)
        self.assertIn("rank 6: at 6 for 0 s\n... 3 ranks on 3 other paths\nrank 10: at 10 for 0 s\n",
                      self.nestlog("recover", "spool").stdout)


class Watch(SpoolCase):
    def read_until(self, process, words):
        self.assertTrue(any(words in line for line in process.stdout), words)

    def test_it_follows_a_job_to_its_end_and_not_on_to_an_older_one(self):
        self.spooled(alone().begin("older").die())
        job = self.start_script(alone().begin("first").wait().end("first").begin("second").wait().end("second"))
        watch = self.start(NESTLOG, "status", "spool", "--watch")
        for words in "rank 0: first", "rank 0: second":
            self.read_until(watch, words)
            self.go_on(job)
        self.read_until(watch, "has ended; its spool is gone")
        self.assertEqual(watch.wait(TIMEOUT), 0)

    def test_it_ends_with_its_reader(self):
        self.spooled(alone().die())
        watch = self.start(NESTLOG, "status", "spool", "--watch")
        watch.stdout.close()
        self.assertEqual(watch.wait(TIMEOUT), 0)

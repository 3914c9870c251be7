"""Legal programs that a careless adapter would hang, crash or miscount."""
from adapters import profiled
from adapters.profiled import PROGRAMS, by_rank, figures
from support.harness import NESTLOG, SPAWNING

HAZARDS = PROGRAMS / "hazards"


class Hazards(profiled.Case):
    def test_calls_after_an_error_handler_count_however_it_leaves(self):
        for scene in "jump", "join":
            for flags in [], ["--sync"]:
                with self.subTest(scene=scene, flags=flags):
                    self.assertEqual(self.profile(HAZARDS, scene, flags=flags, ranks=2, timeout=30).stderr, "")
                    for paths in by_rank(self.rows(), 2):
                        self.assert_row(paths["MPI_Allreduce"], calls=100)
                    self.assertEqual(figures(self.paths()["MPI_Send"]), (1, 0, 0, 0, 0))

    def test_a_bad_argument_reaches_the_handler_of_its_own_call(self):
        self.assertEqual(self.profile(HAZARDS, "null", ranks=1).stdout, "refused\n")

    def test_there_is_no_barrier_with_a_spawned_job(self):
        result = self.profile(HAZARDS, "spawn", flags=["--sync"], ranks=1, env=SPAWNING, status=None, timeout=30)
        self.assert_spawned(result)
        self.assertEqual((result.stdout, self.calls()["waiting"]), ("2\n", 1))

    def test_a_datatype_that_is_freed_during_a_send_is_counted(self):
        self.profile(HAZARDS, "type", ranks=1)
        self.assertEqual(figures(self.paths()["MPI_Ssend"]), (1, 1, 800, 0, 0))

    def test_a_handle_that_another_thread_reuses_at_once_is_counted_for_each(self):
        self.profile(PROGRAMS / "reused_handle", ranks=1)
        self.assertEqual([figures(self.paths()[name])[3] for name in ("MPI_Wait", "MPI_Waitall")], [3, 100])

    def test_ranks_wait_in_the_finalize_for_one_that_is_killed(self):
        wait = f"until '{NESTLOG}' status spool | grep -q MPI_Finalize; do sleep 0.05; done"
        self.profile(HAZARDS, "late", flags=["--spool", "spool"], ranks=2, env={"BEFORE_THE_KILL": wait}, status=None)
        self.assertRegex(self.run_here(NESTLOG, "status", "spool").stdout, "rank 1: MPI_Finalize for ")
        self.run_here(NESTLOG, "recover", "spool", "-o", "ranks-csv:ranks.csv")
        self.assertEqual(["MPI_Finalize" in paths for paths in by_rank(self.rows(), 2)], [False, True])

    def test_a_function_that_the_mpi_lacks_does_not_seem_to_be_there(self):
        alone = self.run_here(PROGRAMS / "optional_calls", ranks=1).stdout
        self.assertIn(alone, ("1 0 1 0\n", "0 1 0 1\n"))
        self.assertEqual(self.profile(PROGRAMS / "optional_calls", ranks=1).stdout, alone)

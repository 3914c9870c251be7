"""MPI calls under the functions that made them, in our program and in other people's."""
import re
import shutil

from adapters.profiled import MELT, MELT_INPUT, figures
from stacks import sampled
from stacks.sampled import PROGRAMS, line_of
from support.harness import NESTLOG, unsanitized

CALLERS = PROGRAMS / "callers"
CALLS = {"main/forward": 100, "main/reverse": 200, "main/shallow/sized": 100, "main/deep/sized": 100, "main": 1,
         "solve/forward": 1}


class Callers(sampled.Case):
    def counts(self, name):
        """PETSc renews a persistent request if its vector lies at a new address, which is up to the allocator."""
        return {path: (row["ranks"], *figures(row)) for path, row in self.paths(name).items()
                if not re.search("VecScatterBegin/MPI_(Send_init|Request_free)$", path)}

    def assert_folds_to_a_plain_run(self, *command, flags=()):
        self.run_here(NESTLOG, "convert", "run.xml", "--no-functions", "-o", "folded.csv")
        self.run_here(NESTLOG, "run", "-o", "plain.csv", *flags, "--", *command, ranks=2)
        self.assertEqual(self.counts("folded.csv"), self.counts("plain.csv"))

    def test_each_call_is_under_its_callers_with_exact_figures(self):
        self.assertEqual(self.sample(CALLERS, ranks=2).stderr, "")
        self.assertEqual({path: figures(row) for path, row in self.paths().items() if "/MPI_Allreduce" in path},
                         {f"{path}/exchange/MPI_Allreduce": (2 * calls, 0, 8 * calls, 8 * calls, 2 * calls)
                          for path, calls in CALLS.items()})
        self.assert_row(self.paths()["main/reverse"], **{"mpi/bytes_sent": 1600})
        self.assert_row(self.paths()["main/MPI_Finalize"], calls=2)
        self.assertEqual(self.lines("exchange")["callers.c", line_of("callers.c", "the line of the call")][1], 2)
        self.assert_spent("solve/kernel", 0.2)
        self.assert_folds_to_a_plain_run(CALLERS)

    def test_folding_gives_each_rank_its_sum(self):
        self.sample(CALLERS, ranks=2)
        calls = [row for row in self.rows() if re.fullmatch("Main Stage/main/.*/MPI_Allreduce", row["path"])]
        sums = [sum(int(row["time_ns"]) for row in calls if row["rank"] == rank) for rank in "01"]
        self.run_here(NESTLOG, "convert", "run.xml", "--no-functions", "-o", "folded.csv")
        self.assert_row(self.paths("folded.csv")["MPI_Allreduce"], time_min_ns=min(sums), time_max_ns=max(sums),
                        self_mean_ns=(sum(sums) + 1) // 2)

    def test_waiting_stands_beside_its_collective(self):
        self.sample(CALLERS, flags=["--sync"], ranks=2)
        self.assert_row(self.paths()["main/reverse/exchange/waiting"], calls=400)
        self.assert_folds_to_a_plain_run(CALLERS, flags=["--sync"])

    def test_a_killed_job_has_functions_and_says_where_each_rank_was(self):
        self.sample(CALLERS, "stuck", flags=["--spool", "spool"], ranks=2, status=None)
        self.assertRegex(self.run_here(NESTLOG, "status", "spool").stdout,
                         r"rank 0: .* when last sampled\nrank 1: .../exchange/MPI_Allreduce for ")
        self.run_here(NESTLOG, "recover", "spool", "-o", "run.csv")
        self.assert_spent("solve/kernel", 0.2)
        self.assertGreater(int(self.paths()["main/kernel"]["samples"]), 0)

    def test_libraries_that_take_each_others_place_keep_their_calls(self):
        self.sample(PROGRAMS / "plug_ins", PROGRAMS / "libplug_a.so", PROGRAMS / "libplug_b.so", ranks=1)
        self.assertEqual({path: row["calls"] for path, row in self.paths().items() if path.endswith("/MPI_Barrier")},
                         {"main/plug_a/MPI_Barrier": "750", "main/plug_b/MPI_Barrier": "750"})

    def test_functions_fill_in_the_events_of_petsc(self):
        solve = self.program("petsc_solve", "needs a PETSc")
        self.assertEqual(self.sample(solve, ranks=2).stderr, "")
        self.assertRegex("\n".join(self.paths()), r"(?m)^Solving/.*/PetscSplitOwnership/(.*/)?MPI_Allreduce$")
        self.assert_folds_to_a_plain_run(solve)

    @unsanitized
    def test_lammps(self):
        lammps = shutil.which("lmp")
        if not lammps or not MELT_INPUT.exists() or self.mpi_of(lammps) != self.mpi_of(CALLERS):
            self.skipTest("needs the MPI that LAMMPS uses")
        self.assertEqual(self.sample(*MELT, ranks=2).stderr, "")
        ends = {"/".join(path.replace("LAMMPS_NS::", "").split("/")[-2:]) for path in self.paths()}
        self.assertLessEqual({"CommBrick::forward_comm/MPI_Send", "CommBrick::reverse_comm/MPI_Send",
                              "Verlet::run/PairLJCut::compute"}, ends)
        self.assert_folds_to_a_plain_run(*MELT)

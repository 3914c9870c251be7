"""Jobs in which only some ranks are under `nestlog run`."""
from concurrent.futures import ThreadPoolExecutor

from adapters import profiled
from adapters.profiled import PROGRAMS
from support.harness import NESTLOG, said

CALLS = "allgather", "allreduce", "split", "dup"


class SomeRanks(profiled.Case):
    def on_one_of_two(self, rank, *command, flags=(), **options):
        parts = [list(command), list(command)]
        parts[rank][:0] = [NESTLOG, "run", "-o", "run.csv,run.xml", *flags, "--"]
        return self.run_here(*parts[0], ":", "-n", "1", *parts[1], ranks=1, timeout=60, **options)

    def test_the_job_is_ended_before_any_rank_gets_wrong_data(self):
        def attempt(call):
            (self.folder / call).mkdir()
            return self.on_one_of_two(0, PROGRAMS / "first_call", call, status=None,
                                      env={"TMPDIR": str(self.folder / call)})
        with ThreadPoolExecutor(len(CALLS)) as pool:
            for result in pool.map(attempt, CALLS):
                self.assertNotEqual(result.returncode, 0)
                self.assertEqual((result.stdout, said(result)), ("", [
                    "rank 0 has waited 15 s in MPI_Init for ranks that run without nestlog, so it ends the job; "
                    "put nestlog run before every program of the job, or add --per-rank"]))

    def test_per_rank_reports_on_those_that_have_it(self):
        for rank, call in enumerate(CALLS):
            result = self.on_one_of_two(rank % 2, PROGRAMS / "first_call", call, flags=["--per-rank"])
            self.assertEqual(result.stdout, "203\n" * 2)
            self.assertEqual([self.xml().find("run").get(name) for name in ("ranks", "missing")],
                             [str(rank % 2), str(1 - rank % 2)])
            self.assertIn("the report is of the ranks that left a recording in", result.stderr)

    def test_petsc_hands_its_adapter_to_ranks_that_must_not_use_it(self):
        self.on_one_of_two(0, self.program("petsc_solve", "needs PETSc"), flags=["--per-rank"])
        self.assert_row(self.paths()["Solving/KSPSolve"], ranks=1, calls=2)

    def test_barriers_cannot_be_had_without_messages(self):
        result = self.run_here(NESTLOG, "run", "--sync", "--per-rank", "echo", status=2)
        self.assertEqual(said(result), ["--sync adds barriers, and --per-rank allows none; choose one"])

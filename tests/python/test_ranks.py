"""Marked scripts on several ranks."""
from python import scripts
from support.harness import NESTLOG, SOURCE, said

WORK = "with nestlog.event('work'): MPI.COMM_WORLD.Barrier()\n"


class Ranks(scripts.Case):
    def setUp(self):
        super().setUp()
        self.need("mpi4py")

    def assert_merged(self, code, **options):
        self.assertEqual(said(self.script(code, ranks=2, timeout=60, **options)), [])
        self.assertEqual((self.outputs(), self.calls()), (["ranks.csv", "run.csv", "run.xml"], {"work": 2}))
        self.assertNotIn("run.spool", self.files())

    def test_the_example_runs_by_itself(self):
        result = self.start(SOURCE / "examples/diffusion.py", ranks=2)
        self.assertEqual((result.stdout.split()[:2], result.stderr), (["800000", "flops"], ""))
        self.assertEqual(self.calls(), {"time steps": 2, "time steps/advance": 102, "time steps/advance/halo": 100,
                                        "time steps/check": 100})

    def test_the_example_gets_its_mpi_calls_under_nestlog_run(self):
        self.assertEqual(self.start(SOURCE / "examples/diffusion.py", ranks=2, run=[]).stderr, "")
        self.assert_row(self.paths()["time steps/advance/halo"], **{"halo/cells": 200, "mpi/messages_sent": 200})

    def test_one_rank_without_a_launcher_reports(self):
        self.assertEqual(self.script("from mpi4py import MPI\nimport nestlog\n" + WORK).stderr, "")
        self.assertEqual(self.calls(), {"work": 1})

    def test_mpi_may_come_first_and_be_finalized_by_hand(self):
        self.write("solver.py", "try:\n    import nestlog\nexcept ImportError:\n    pass\n")
        self.assert_merged("from mpi4py import MPI\nfrom solver import nestlog\n" + WORK + "MPI.Finalize()")

    def test_mpi_may_come_second_and_be_finalized_by_hand(self):
        self.assert_merged("import nestlog\nfrom mpi4py import MPI\n" + WORK + "MPI.Finalize()")

    def test_mpi_may_be_started_later(self):
        self.assert_merged("import nestlog, mpi4py\nmpi4py.rc(initialize=False, finalize=True)\n"
                           "from mpi4py import MPI\nMPI.Init()\n" + WORK)

    def test_only_one_rank_need_mark(self):
        self.script("import nestlog\nfrom mpi4py import MPI\nif MPI.COMM_WORLD.rank: nestlog.event('own')(print)()",
                    ranks=2, timeout=60)
        self.assertEqual((self.calls(), self.paths()[""]["ranks"]), ({"own": 1}, "2"))

    def test_an_import_on_one_rank_leaves_the_others_alone(self):
        for branch in "if not rank:", "if rank: pass\nelse:", "@lambda f: rank or f()\ndef f():":
            with self.subTest(branch):
                self.script(f"from mpi4py import MPI\nrank = MPI.COMM_WORLD.rank\n{branch}\n"
                            "    import nestlog\n    nestlog.flops(1)", ranks=2, timeout=60)
                self.assert_row(self.paths()[""], ranks=1, flops=1)
                self.assertEqual(self.xml().find("run").get("missing"), "1")
                (self.folder / "run.csv").unlink()

    def test_an_import_after_other_ranks_have_left_does_not_wait_for_them(self):
        self.script("import sys\nfrom mpi4py import MPI\nMPI.COMM_WORLD.rank and sys.exit()\nimport nestlog\n"
                    "nestlog.flops(1)", ranks=3, timeout=60)
        self.assert_row(self.paths()[""], ranks=1, flops=1)

    def test_ranks_without_mpi_write_only_if_one_has_marked_something(self):
        self.assertEqual((self.script("import nestlog", ranks=2).stderr, self.outputs()), ("", []))
        self.assertNotIn("run.spool", self.files())
        self.script("import nestlog, os\nif '1' in map(os.getenv, ('PMI_RANK', 'OMPI_COMM_WORLD_RANK')): "
                    "nestlog.flops(1)", ranks=2)
        self.assert_row(self.paths()[""], ranks=2, flops=1)

    def test_a_child_of_a_rank_is_no_rank(self):
        self.write("child.py", "import nestlog\nnestlog.event('child')(print)()")
        self.script("import nestlog, subprocess, sys\nfrom mpi4py import MPI\n"
                    "subprocess.run([sys.executable, 'child.py'])\n" + WORK, ranks=2, timeout=60,
                    env={"NESTLOG_OUTPUT": "run.csv"})
        self.assertEqual((self.calls(), self.files().count("run.spool")), ({"work": 2}, 0))
        self.assertEqual([list(self.paths(file.name)) for file in self.folder.glob("run.*.csv")], [["", "child"]] * 2)

    def test_init_chooses_the_communicator(self):
        self.script("""
            from mpi4py import MPI
            import nestlog
            def main():
                nestlog.init(MPI.COMM_WORLD.Split(MPI.COMM_WORLD.rank // 2))
                nestlog.flops(1)
            main()
            """, ranks=3, timeout=60, env={"NESTLOG_OUTPUT": "%r.csv"})
        self.assertEqual({name: self.paths(name)[""]["flops"] for name in self.outputs()}, {"0.csv": "2", "2.csv": "1"})

    def test_init_merges_the_ranks_by_messages(self):
        self.assert_merged("from mpi4py import MPI\nif __name__:\n    import nestlog\nnestlog.init()\n" + WORK)

    def test_a_view_is_of_its_communicator(self):
        self.script("import nestlog\nfrom mpi4py import MPI\n" + WORK + "nestlog.view(outputs='all.csv')\n"
                    "nestlog.view(MPI.COMM_SELF, 'own%r.csv')", ranks=2, timeout=60)
        self.assertEqual([self.column("calls", f"{name}.csv")["work"] for name in ("all", "own0", "own1")], [2, 1, 1])

    def test_an_exception_on_one_rank_still_gives_one_report(self):
        result = self.script("import nestlog\nfrom mpi4py import MPI\n" + WORK + "assert MPI.COMM_WORLD.rank", ranks=2,
                             timeout=60, status=1)
        self.assertEqual((said(result), self.calls()), ([], {"work": 2}))

    def test_a_rank_that_mpi4py_aborts_leaves_its_recording(self):
        self.write("app.py", "import nestlog\nfrom mpi4py import MPI\n", WORK, "assert not MPI.COMM_WORLD.rank\n",
                   "MPI.COMM_WORLD.Barrier()\n")
        self.assertNotEqual(self.start("-m", "mpi4py", "app.py", ranks=2, timeout=60, status=None).returncode, 0)
        self.run_here(NESTLOG, "convert", "run.spool", "-o", "run.csv")
        self.assertEqual(self.calls()["work"], int(self.paths()["work"]["ranks"]))
        self.assertIn("; rank 1 aborted first", self.run_here(NESTLOG, "show", "run.spool").stdout)


class RanksOnConda(scripts.OnConda, Ranks):
    pass

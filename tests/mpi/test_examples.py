"""Each example checks its own answer, and fails if it is wrong."""
from support.harness import Case, parse_csv, parse_folded


class Examples(Case):
    def test_hello_prints_the_tree(self):
        result = self.run_built("bin/hello", ranks=2, NESTLOG_OUTPUT="")
        self.assertRegex(result.stderr, r"(?m)^  step .* 10 ")

    def test_quadrature_closes_the_events_that_an_exception_leaves(self):
        result = self.run_built("bin/quadrature", ranks=3)
        self.assertEqual((self.column("calls")["refine/skip"], result.stderr), (3, ""))

    def test_heat_counts_its_steps_and_bytes(self):
        self.run_built("bin/heat", ranks=3)
        self.assert_row(self.paths()["time steps"], iterations=600, **{"halo/sent": 9600})


class Poisson(Case):
    def solve(self, *arguments, ranks, **settings):
        return self.run_built("bin/poisson", "--size", 128, "--solves", 1, *arguments, ranks=ranks, **settings)

    def test_it_is_correct_on_any_number_of_ranks(self):
        for ranks in 1, 2, 3, 7:
            result = self.solve(ranks=ranks)
            self.assertEqual((result.stdout.split()[-1], result.stderr), ("correct", ""))
            self.assert_row(self.paths()["solve/cg"], ranks=ranks, iterations_max=result.stdout.split()[4])
            self.assert_valid()

    def test_its_flame_graph_adds_up_to_the_run(self):
        self.solve(ranks=3, NESTLOG_OUTPUT="run.csv,run.folded")
        self.assertAlmostEqual(sum(parse_folded(self.read("run.folded")).values()),
                               self.column("thread_time_mean_ns")[""] / 1000, delta=0.501)

    def test_imbalance_gives_the_last_rank_more_work(self):
        self.solve("--imbalance", 2, ranks=2, NESTLOG_OUTPUT="ranks-csv:run.csv")
        first, last = (float(row["flops"]) for row in parse_csv(self.read("run.csv"))
                       if row["path"] == "Main Stage/set-up/assemble")
        self.assertAlmostEqual(last / first, 2, delta=0.05)

    def test_its_threads_share_the_sweeps(self):
        self.built("tests/openmp")
        self.solve(ranks=1, OMP_NUM_THREADS="3", OMP_WAIT_POLICY="passive")
        self.assert_row(self.paths()["solve/cg/multigrid/smooth/sweep"], threads=3)

    def test_a_bad_option_prints_the_usage(self):
        self.assertIn("usage: poisson", self.solve("--size", 100, ranks=1, status=2).stderr)

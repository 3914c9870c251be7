"""`diff --fail-above`, on runs whose times are set by the test."""
from command.cases import CommandCase, seconds, solver
from faults.spool_case import killed, stuck_job
from support.harness import NESTLOG, alone, by_path, parse_csv, started


class Gate(CommandCase):
    def stacks(self, name, **microseconds):
        return self.write(name, "".join(f"{path.replace('_', ';')} {us}\n" for path, us in microseconds.items()))

    def regressions(self, *arguments):
        result = self.run_here(NESTLOG, "diff", *arguments, status=None)
        lines = [line.removeprefix("nestlog: regression: ").partition(", up by")[0]
                 for line in result.stderr.splitlines()]
        self.assertEqual(result.returncode, 1 if lines else 0, result.stderr)
        return lines

    def test_every_regression_is_listed_and_no_parent_that_they_explain(self):
        self.stacks("old", solve_sweep=5000, solve_halo=1000, save=1000, rest=93000, tiny=10)
        self.stacks("new", solve_sweep=7000, solve_halo=1500, save=2000, rest=89000, tiny=50)
        listed = ["solve/sweep went from 5.00 ms to 7.00 ms", "save went from 1.00 ms to 2.00 ms",
                  "solve/halo went from 1.00 ms to 1.50 ms"]
        self.assertEqual(self.regressions("old", "new", "--fail-above", 39.9), listed)
        self.assertEqual(self.regressions("old", "new", "--fail-above", "50%"), listed[1:2])
        self.assertEqual(self.regressions("old", "new", "--fail-above", 10, "--min-change", "1 MS"), listed[:2])
        self.assertEqual(self.regressions("old", "new", "--fail-above", 10, "--filter", "halo"), listed[2:])
        self.assertEqual(self.regressions("old", "new", "--fail-above", 100, "--ignore-below", 0),
                         ["tiny went from 10.0 us to 50.0 us"])

    def test_a_new_path_fails_through_its_parent(self):
        self.stacks("old", solve=8000, rest=92000)
        self.stacks("new", solve=8000, rest=92000, solve_extra=4000)
        self.assertEqual(self.regressions("old", "new", "--fail-above", 20), ["solve went from 8.00 ms to 12.0 ms"])

    def test_one_rank_that_ends_late_fails_by_the_elapsed_time(self):
        for name, end in ("old.xml", 1), ("new.xml", 1.6):
            script = started().call("solve", 0, seconds(0.99)).at(seconds(1))
            script.on(0).call("write", seconds(0.99), seconds(end))
            self.record(script.finalize().mpi_finalize(), 8, name)
        self.assertEqual(self.regressions("old.xml", "new.xml", "--fail-above", 10)[0],
                         "the elapsed time went from 1.00 s to 1.60 s")

    def test_an_interruption_of_a_short_path_is_no_regression(self):
        runs = [self.stacks("a", solve=300000, log=16, check=20), self.stacks("b", solve=310000, log=6000, check=20),
                self.stacks("c", solve=320000, log=16, check=5000)]
        self.assertEqual(self.regressions("a", "b", "--fail-above", 25), ["log went from 16.0 us to 6.00 ms"])
        self.assertEqual(self.regressions("a", "b", "--fail-above", 25, "--min-change", "50ms"), [])
        for new in runs:
            self.assertEqual(self.regressions("--baseline", *[run for run in runs if run != new], new, "--fail-above",
                                              25), [], new)

    def test_a_noisy_path_does_not_hide_a_steady_one(self):
        baselines = []
        for name, save in ("a", 100000), ("b", 600000), ("c", 300000):
            baselines += ["--baseline", self.stacks(name, solve=1000000 + save // 1000, save=save)]
        self.assertEqual(self.regressions(*baselines, self.stacks("new", solve=1000000, save=900000), "--fail-above",
                                          10), [])
        self.assertEqual(self.regressions(*baselines, self.stacks("new", solve=1200000, save=200000), "--fail-above",
                                          10), ["solve went from 1.00 s to 1.20 s"])
        text = self.nestlog("diff", *baselines, "new")
        self.assertIn("old: the median of c and 2 others (1.10 s to 1.60 s)\n", text)
        self.assertRegex(text, r"-100 ms +-33\.3% +300 ms +200 ms +500 ms .* save\n")

    def test_a_cold_cache_in_one_baseline_blinds_only_its_own_path(self):
        baselines = [self.stacks(str(read), solve=1000000, read=read) for read in (900000, 5000, 5100)]
        self.assertEqual(self.regressions("--baseline", *baselines, self.stacks("new", solve=1200000, read=5000),
                                          "--fail-above", 10), ["solve went from 1.00 s to 1.20 s"])

    def counted(self, name, flops, calls, ns):
        script = alone().begin("solve").begin("dot").add("flops", flops, "flop").end("dot").gauge("peak", calls)
        for call in range(calls):
            script.call("halo", call, call + 1)
        return self.record(script.at(ns).end("solve").finalize(), name=name)

    def test_counts_are_held_exactly_whatever_the_time_does(self):
        self.counted("old.xml", 10**9, 3, seconds(1))
        self.counted("slow.xml", 10**9, 3, seconds(5))
        self.counted("more.xml", 10**9 + 1, 4, seconds(1))
        for metric, regression in {"flops": "solve/dot went from 1.00 Gflop to 1.00 Gflop (flops +1 flop)",
                                   "calls": "solve/halo went from 3 to 4 (calls +1)",
                                   "peak": "solve went from 3 to 4 (peak +1)"}.items():
            options = "--metric", metric, "--fail-above", 0
            self.assertEqual(self.regressions("old.xml", "slow.xml", *options), [])
            self.assertEqual(self.regressions("old.xml", "more.xml", *options)[-1], regression)
            self.assertEqual(self.regressions("old.xml", "more.xml", *options, "--min-change", 2), [])
        rows = by_path(parse_csv(self.nestlog("diff", "old.xml", "more.xml", "--metric", "flops", "-o", "csv:-")))
        self.assert_row(rows["solve"], old_amount=10**9, new_amount=10**9 + 1)

    def test_a_killed_run_is_refused_and_a_plain_diff_warns(self):
        self.record(solver(), 2)
        self.play(killed(stuck_job(2, odd_rank=1)), 2, outputs="none", status=None, NESTLOG_SPOOL="spool")
        self.run_here(NESTLOG, "recover", "spool", "-o", "killed.xml")
        for pair in ("run.xml", "killed.xml"), ("killed.xml", "run.xml"):
            self.assertEqual(self.refusal("diff", *pair, "--fail-above", 10),
                             "killed.xml is of a job that was killed or still running, so the gate cannot judge by it")
        self.assertIn("The new run was killed or still running", self.nestlog("diff", "run.xml", "killed.xml"))
        self.assertIn("killed.xml is of a job that was killed",
                      self.run_here(NESTLOG, "diff", "run.xml", "killed.xml", "-o", "diff.csv").stderr)

    def test_markdown_keeps_names_as_text(self):
        self.write("old", "a|b 1000\n`x` @all 1000\n")
        self.write("new", "a|b 3000\n`x` @all 900\n")
        self.regressions("old", "new", "--fail-above", 10, "-o", "comment.md")
        self.assertEqual(self.read("comment.md").splitlines(), [
            "### nestlog: 2 regressions above 10%", "", "The run takes 1.90 ms more (+95.0%).", "",
            "- Old: `old (2.00 ms)`", "- New: `new (3.90 ms)`",
            "- Beware: `Both runs were read from folded stacks, taking a weight of 1 as 1 us.`", "",
            "| Change | | Old | New | Regression |", "|--:|--:|--:|--:|---|",
            "| +1.90 ms | +95.0% | 2.00 ms | 3.90 ms | `the elapsed time` |",
            "| +2.00 ms | +200.0% | 1.00 ms | 3.00 ms | `a\\|b` |", "",
            "| Change | | Old self | New self | Path |", "|--:|--:|--:|--:|---|",
            "| +2.00 ms | +200.0% | 1.00 ms | 3.00 ms | `a\\|b` |",
            "| -100 us | -10.0% | 1.00 ms | 900 us | `` `x` @all `` |", "",
            "Times are means over ranks, summed over threads."])

    def test_refusals(self):
        self.stacks("a", solve=1)
        for options, message in {
            ("a", "a", "a"): "too many arguments; give OLD NEW, or --baseline OLD... NEW",
            ("a", "a", "--min-change", "5ms"): "--min-change is for the gate; add --fail-above PERCENT",
            ("a", "a", "--fail-above", 1, "--min-change", 5):
                "--min-change needs a time in ns, us, ms or s, such as 50ms",
            ("a", "a", "--metric", "calls"): "a does not hold exact calls",
            ("a", "--baseline", "b", "b"): "it is not clear which run is new; give --baseline OLD... NEW",
            ("--baseline", "b", "a", "./a"): "./a is both the new run and a baseline",
            ("a", self.write("crashed", "0 KSP Residual norm 0\n"), "--fail-above", 1):
                "the new run has none of the old paths, so the gate cannot judge it",
            ("--baseline", self.stacks("b", solve=1), "a", "-o", "csv:b"): "b is an input; write to another file",
        }.items():
            self.assertEqual(self.refusal("diff", *options), message)

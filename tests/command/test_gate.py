"""`diff --fail-above`, on runs whose times are set by the test."""
import re

from command.cases import CommandCase, seconds, solver
from command.scaling_runs import hiding
from faults.spool_case import stuck_job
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

    def build(self, name, *stacks):
        """A profile with sampled functions, from pairs of a path and the seconds of one call. A function has a ~ before
        its name. An MPI call sends 100 bytes, and raises a gauge to its seconds."""
        script, now, callers = alone(), 0, []
        for path, length in stacks:
            *wanted, last = path.split("/")
            while callers != wanted[:len(callers)]:
                script.end(callers.pop())
            for caller in wanted[len(callers):]:
                script.begin(caller)
            callers, now = wanted, now + length
            if last.startswith("MPI_"):
                script.begin(last, "mpi").add("sent", 100, "B").gauge("peak", length)
            else:
                script.begin(last)
            script.at(seconds(now)).end(last)
        for caller in reversed(callers):
            script.end(caller)
        self.record(script.finalize(), name=name)
        function = r'<node \1 name="\2" kind="function" unknown="calls call-times threads"'
        return self.write(name, re.sub(r'<node (depth="\d+") name="~([^"]*)"', function, self.read(name)))

    def lambdas(self, name, first, work=5, sends=1, kernel=2):
        """`solve` calls two lambdas, whose numbers start at `first`. The second is short, and the first sends."""
        return self.build(name, (f"solve/~apply/~lambda{first}", work),
                          *[(f"solve/~apply/~lambda{first}/MPI_Send", 1)] * sends,
                          (f"solve/~apply/~lambda{first + 1}", 0.5), ("solve/~kernel", kernel), ("rest", 90))

    def test_renumbered_lambdas_fail_no_gate(self):
        old, new = self.lambdas("old.xml", 1), self.lambdas("new.xml", 2)
        for metric in [], ["--metric", "calls"], ["--metric", "sent"], ["--metric", "peak"]:
            for selection in [], ["--filter", "lambda*"], ["--filter", "MPI_Send"]:
                self.assertEqual(self.regressions(old, new, "--fail-above", 0, *metric, *selection), [])
        self.assertEqual(self.regressions(old, self.lambdas("noisy.xml", 2, work=5.2), "--fail-above", 10), [])

    def test_a_regression_beside_renumbered_lambdas_still_fails(self):
        old = self.lambdas("old.xml", 1)
        self.assertEqual(self.regressions(old, self.lambdas("new.xml", 2, work=7), "--fail-above", 10),
                         ["solve/apply/lambda2 went from 500 ms to 8.00 s"])
        self.assertEqual(self.regressions(old, self.lambdas("new.xml", 1, kernel=2.5), "--fail-above", 10),
                         ["solve/kernel went from 2.00 s to 2.50 s"])
        self.assertEqual(self.regressions(old, self.lambdas("new.xml", 2, kernel=3), "--fail-above", 10),
                         ["solve went from 8.50 s to 9.50 s"])
        new, send = self.lambdas("new.xml", 2, sends=2), "solve/apply/lambda2/MPI_Send (with its other call sites)"
        self.assertEqual(self.regressions(old, new, "--metric", "calls", "--fail-above", 0),
                         [f"{send} went from 1 to 2 (calls +1)"])
        self.assertEqual(self.regressions(old, new, "--metric", "sent", "--fail-above", 0, "-o", "comment.md"),
                         [f"{send} went from 100 B to 200 B (sent +100 B)"])
        self.assertIn(f"| +100 B | +100.0% | 100 B | 200 B | `{send}` |", self.read("comment.md"))

    def test_calls_are_counted_over_all_sites_of_each_baseline(self):
        baselines = [self.build(f"{i}.xml", *[(f"~app+0x{i}0/MPI_Send", 1)] * 3) for i in range(3)]
        for first, second, regressions in (2, 1, 0), (2, 2, 1):
            new = self.build("new.xml", *[("~app+0xa0/MPI_Send", 1)] * first, *[("~app+0xb0/MPI_Send", 1)] * second)
            self.assertEqual(
                self.regressions("--baseline", *baselines, new, "--metric", "calls", "--fail-above", 0),
                ["app+0xa0/MPI_Send (with its other call sites) went from 3 to 4 (calls +1)"] * regressions)

    def test_moved_and_inlined_functions_are_no_regression(self):
        for old, new in ([("~app+0x10", 1)], [("~app+0x20", 1)]), \
                        ([("~main", 3), ("~main/~f", 1)], [("~main/~f", 4)]), \
                        ([("~a/~f", 3), ("~b/~f", 1)], [("~b/~f", 4)]):
            self.assertEqual(self.regressions(self.build("old.xml", *old), self.build("new.xml", *new),
                                              "--fail-above", 0), [])

    def test_a_gain_in_another_event_excuses_no_function(self):
        old = self.build("old.xml", ("~kernel", 1), ("setup/~read", 5))
        new = self.build("new.xml", ("~kernel", 2), ("setup/~read", 1))
        self.assertEqual(self.regressions(old, new, "--fail-above", 10), ["kernel went from 1.00 s to 2.00 s"])

    def test_a_hidden_path_is_not_judged(self):
        hides, shows = self.write("hides.xml", hiding(2, MatMult=50)), self.write("shows.xml", hiding(2, VecDot=20))
        self.assertEqual(self.regressions(hides, shows, "--fail-above", 10), [])
        self.assertEqual(self.refusal("diff", hides, shows, "--fail-above", 10, "--filter", "VecDot"),
                         "some run hides every path that matches the filter, so the gate cannot judge them")
        again = self.write("again.xml", hiding(2, VecDot=30))
        self.assertEqual(self.regressions("--baseline", hides, shows, again, "--fail-above", 10),
                         ["KSPSolve/VecDot went from 2.00 s to 3.00 s"])

    def test_a_path_that_pruning_hid_has_no_calls_to_exceed(self):
        self.counted("new.xml", 1, 3, seconds(1))
        self.nestlog("convert", "new.xml", "--depth", 1, "-o", "old.xml")
        self.assertEqual(self.regressions("old.xml", "new.xml", "--metric", "calls", "--fail-above", 0), [])

    def test_a_filter_does_not_make_a_new_path_a_hidden_one(self):
        self.stacks("old", solve_sweep=8000)
        self.stacks("new", solve_sweep=4000, solve_extra=4000)
        self.assertEqual(self.regressions("old", "new", "--fail-above", 10, "--filter", "extra"),
                         ["solve/extra went from 0 to 4.00 ms"])

    def test_a_killed_run_is_refused_and_a_plain_diff_warns(self):
        self.record(solver(), 2)
        self.play(stuck_job(2, odd_rank=1).die(), 2, outputs="none", status=None, NESTLOG_SPOOL="spool")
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

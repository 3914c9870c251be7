from command.cases import CommandCase, seconds, table
from command.petsc_reports import event, report
from command.scaling_runs import amdahl, hiding, layout
from support.harness import alone, parse_csv

WIDE = {"COLUMNS": "300"}
PARTS = "lost_to_work_ns", "lost_to_waiting_ns", "lost_to_transfer_ns"


class Scale(CommandCase):
    def runs(self, *sizes, **settings):
        return [self.record(amdahl(ranks), ranks, f"{ranks}.xml", **settings) for ranks in sizes]

    def rows(self, *arguments):
        return {(row["path"].partition("/")[2], int(row["ranks"]), int(row["threads"])): row
                for row in parse_csv(self.nestlog("scale", *arguments, "-o", "csv:-"))}

    def findings(self, *arguments):
        return self.nestlog("scale", *arguments, env=WIDE).split("\n\n")[1].splitlines()

    def test_a_planted_serial_fraction(self):
        files = self.runs(4, 1, 2)
        rows = self.rows(*files)
        self.assertEqual(list(rows)[:3], [("", 1, 1), ("", 2, 1), ("", 4, 1)])
        self.assert_row(rows["", 4, 1], runs=1, time_ns=seconds(4.5), speedup=10 / 4.5, lost_ns=seconds(2))
        self.assert_row(rows["step/solve", 4, 1], speedup=4, efficiency=1, lost_ns=0, name="solve", depth=2)
        self.assert_row(rows["write", 4, 1], time_ns=seconds(1), speedup=1, efficiency=0.25, lost_ns=seconds(0.75))
        self.assert_row(rows["step/MPI_Alltoall", 4, 1], speedup="", efficiency="", lost_ns=seconds(0.5))
        self.assertEqual({path: [int(rows[path, 4, 1][part]) / 1e9 for part in PARTS]
                          for path in ("", "setup", "write", "step/MPI_Alltoall", "MPI_Barrier")},
                         {"": [0.75, 0.75, 0.5], "setup": [0.75, 0, 0], "write": [0, 0.75, 0],
                          "step/MPI_Alltoall": [0, 0, 0.5], "MPI_Barrier": [0, 0, 0]})
        self.assertEqual(self.findings(*files), [
            "From 1 rank to 4 ranks, the speed-up is 2.22 of an ideal 4, an efficiency of 55.6%. The run loses "
            "2.00 s, above all to work that does not shrink. That is as if 26.7% of the smallest run were serial.",
            "setup loses 750 ms (37.5% of the loss). Its work does not shrink: it is repeated, serial, or short of "
            "memory bandwidth or cores.",
            "write loses 750 ms (37.5% of the loss). Others wait for it: look for serial or uneven work there."])
        text = self.nestlog("scale", *files)
        self.assertEqual([row[-1] for row in table(text, "lost")], ["setup", "write", "step/MPI_Alltoall"])
        self.assertEqual(table(text, "size")[2][:7], ["4 ranks", "1", "4.50 s", "2.22", "55.6%", "76.9%", "81.3%"])

    def test_repeats_give_a_median_and_a_range(self):
        files = self.runs(1) + [self.record(amdahl(2, slowness), 2, f"{slowness}x.xml") for slowness in (3, 1, 1.5)]
        self.assert_row(self.rows(*files)["write", 2, 1], runs=3, time_ns=seconds(1.5), time_least_ns=seconds(1),
                        time_most_ns=seconds(3), lost_ns=seconds(1))
        row = self.rows(*files[:3])["", 2, 1]
        self.assert_row(row, runs=2, time_ns=seconds(13), lost_ns=seconds(8))
        self.assertEqual(sum(int(row[part]) for part in PARTS), seconds(8))

    def test_a_loss_within_the_repeats_blames_nobody(self):
        files = self.runs(1, 2) + [self.record(amdahl(1, 1.4), 1, "slow.xml")]
        self.assertRegex("\n".join(self.findings(*files)), r"\A.*92\.3%\. The repeats differ by as much, so that may")
        self.assertEqual(len(self.findings(*files)), 1)

    def test_weak_scaling_is_against_a_constant_time(self):
        files = [self.record(amdahl(ranks, is_weak=True), ranks, f"{ranks}.xml") for ranks in (1, 4)]
        rows = self.rows(*files, "--weak")
        self.assertEqual([float(rows["", 4, 1][title]) for title in ("efficiency", "speedup", "lost_ns")],
                         [10 / 10.5, 40 / 10.5, seconds(0.5)])
        self.assert_row(rows["step/solve", 4, 1], efficiency=1, speedup=4, lost_ns=0)
        self.assertEqual(self.findings(*files, "--weak"), [
            "From 1 rank to 4 ranks, the time goes from 10.0 s to 10.5 s, an efficiency of 95.2%. It scales well."])

    def test_the_smallest_run_need_not_have_one_rank(self):
        self.assert_row(self.rows(*self.runs(2, 4), "--subtree", "step")["solve", 4, 1], speedup=2, efficiency=1)

    def threaded(self, threads, recorded, **settings):
        script = alone().call("read", 0, seconds(2)).begin("loop").here()
        for thread in range(1, recorded):
            script.on(thread=thread).attach().call("kernel", seconds(2), seconds(2 + 8 / threads))
        script.call("kernel", seconds(2), seconds(2 + 8 / threads)).end("loop")
        return self.record(script.finalize(), name=f"{threads}.xml", **settings)

    def test_threads_are_those_recorded_or_else_those_that_openmp_was_given(self):
        for make in lambda n: self.threaded(n, n), lambda n: self.threaded(n, 1, OMP_NUM_THREADS=f" {n},1"):
            files = make(1), make(4)
            self.assert_row(self.rows(*files)["", 1, 4], speedup=2.5, lost_ns=seconds(1.5))
            self.assertRegex("\n".join(self.findings(*files)), r"^From 1 rank x 1 thread to 1 rank x 4 threads.*as if "
                                                               r"20\.0% of .*\nread loses 1\.50 s \(100\.0% of")

    def test_without_a_timeline_losses_are_not_split(self):
        files = self.runs(1, 4, NESTLOG_TIMELINE="off")
        self.assert_row(self.rows(*files)["write", 4, 1], lost_ns=seconds(0.75), **dict.fromkeys(PARTS, ""))
        self.assertIn("a path that only waits shows a loss too", self.nestlog("scale", *files, env=WIDE))

    def test_petscs_reports(self):
        files = [self.write(f"{ranks}.xml", report(event("KSPSolve", share), ranks=ranks))
                 for ranks, share in ((2, 80), (8, 40))]
        self.assert_row(self.rows(*files)["KSPSolve", 8, 1], speedup=2, efficiency=0.5, lost_ns=seconds(2))

    def test_runs_of_one_size(self):
        self.assertEqual(self.findings(*self.runs(2)),
                         ["Every run has 2 ranks, so there is no other size to compare with."])

    def test_layouts_of_one_size(self):
        files = [self.record(layout(4 // ranks, length), ranks, f"{ranks}.xml")
                 for ranks, length in ((4, 3), (2, 2), (1, 3))]
        self.assertEqual(self.findings(*files), [
            "Every run has 4 threads in all, so there is no other size to compare with. The quickest layout is "
            "2 ranks x 2 threads, with 2.00 s."])

    def test_different_programs_get_no_verdict(self):
        small = self.write("small.xml", report(event("KSPSolve", 80), ranks=1))
        ending = ", so these figures may say nothing about scaling."
        self.write("large.xml", report(event("KSPSolve", 80)).replace("cavity", "wing"))
        self.assertEqual(self.findings(small, "large.xml", "--weak"),
                         ["The runs are of different programs, cavity and wing" + ending])
        self.assertEqual(self.nestlog("scale", small, "large.xml").split("\n")[0], "Strong scaling")
        self.write("large.xml", report(event("TSStep", 80)))
        self.assertEqual(self.findings(small, "large.xml", "--weak"),
                         ["The runs have no path of their own in common" + ending])

    def test_different_arguments_are_said_first_unless_the_problem_is_meant_to_grow(self):
        files = [self.write(f"{ranks}.xml", report(ranks=ranks).replace("cavity", f"cavity -n {ranks}"))
                 for ranks in (1, 2)]
        caveat = 'The runs had different arguments, so they may not solve one problem: "-n 1" and "-n 2".'
        self.assertEqual(self.nestlog("scale", *files, env=WIDE).split("\n")[2], caveat)
        self.assertNotIn("arguments", self.nestlog("scale", *files, "--weak"))

    def test_a_subtree_claims_nothing_of_the_run(self):
        files = self.runs(1, 4)
        title = self.nestlog("scale", *files, "--subtree", "step/solve").split("\n")[0]
        self.assertRegex(title, r"^Strong scaling of solve in \w+$")
        self.assertEqual(self.findings(*files, "--subtree", "step/solve"), [
            "These figures are of solve alone, and not of the whole run. From 1 rank to 4 ranks, the speed-up is 4 of "
            "an ideal 4, an efficiency of 100.0%. That path loses little."])
        self.assertRegex(self.findings(*files, "--subtree", "setup")[0],
                         r"That path loses 750 ms, mostly to work that does not shrink\. That is as if 100\.0% of it")

    def test_a_hidden_path_has_no_time_and_no_gain(self):
        files = self.write("1.xml", hiding(1, VecNorm=20)), self.write("2.xml", hiding(2, other=5))
        rows = self.rows(*files)
        self.assert_row(rows["KSPSolve/VecNorm", 2, 1], time_ns="", efficiency="", lost_ns="")
        self.assert_row(rows["KSPSolve/other", 2, 1], time_ns=seconds(0.5), efficiency="", lost_ns="")

    def test_a_repeat_that_hides_a_path_is_left_out_of_its_median(self):
        files = [self.write(f"{i}.xml", hiding(ranks, VecNorm=percent))
                 for i, (ranks, percent) in enumerate([(1, 20), (2, 10), (2, 0)])]
        self.assert_row(self.rows(*files)["KSPSolve/VecNorm", 2, 1], runs=2, time_ns=seconds(1),
                        time_least_ns=seconds(1), efficiency=1)

    def test_a_path_that_the_smallest_run_hides_is_blamed_only_if_that_hardly_matters(self):
        large = self.write("2.xml", hiding(2, VecScatterEnd=40))
        for other, culprits in (0.01, ["KSPSolve/VecScatterEnd", "the rest of Main Stage"]), \
                               (30, ["KSPSolve", "the rest of Main Stage"]):
            small = self.write("1.xml", hiding(1, other=other))
            self.assertEqual([row[-1] for row in table(self.nestlog("scale", small, large), "lost")], culprits)
            self.assert_row(self.rows(small, large)["KSPSolve/VecScatterEnd", 2, 1], efficiency="", lost_ns="")

    def test_a_pruned_profile_has_no_split_of_what_it_hides(self):
        small, large = self.runs(1, 4)
        self.nestlog("convert", large, "--filter", "step", "-o", "pruned.xml")
        rows = self.rows(small, "pruned.xml")
        self.assert_row(rows["setup", 4, 1], time_ns="", lost_ns="", **dict.fromkeys(PARTS, ""))
        self.assert_row(rows["step", 4, 1], lost_to_transfer_ns=seconds(0.5))

    def test_refusals(self):
        self.assertEqual(self.refusal("scale", self.write("a.folded", "a 1\n")),
                         "a.folded does not say how many ranks it had; give the run's XML")
        self.assertEqual(self.refusal("scale", "a.folded", "-o", "a.dot"),
                         "cannot write a scaling study as dot; use one of xml, html, text, csv")

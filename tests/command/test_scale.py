from command.cases import CommandCase, seconds, table
from command.petsc_reports import event, report
from command.scaling_runs import amdahl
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

    def test_refusals(self):
        self.assertEqual(self.refusal("scale", self.write("a.folded", "a 1\n")),
                         "a.folded does not say how many ranks it had; give the run's XML")
        self.assertEqual(self.refusal("scale", "a.folded", "-o", "a.dot"),
                         "cannot write a scaling study as dot; use one of xml, html, text, csv")

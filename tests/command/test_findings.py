"""The findings that totals support. Each test plants a fault in a run without a timeline, and expects to be told."""
import re
import socket

from command.cases import CommandCase, seconds, solver, table
from support.harness import alone, started

HOST = socket.gethostname()


def work_then_reduce(work, wait="MPI_Allreduce", category="mpi"):
    """Rank r assembles for work[r] seconds, and leaves the reduction a tenth of a second after the last has come."""
    script, end = started(), seconds(max(work) + 0.1)
    for rank, own in enumerate(work):
        script.on(rank).begin("solve").call("assemble", 0, seconds(own)).call(wait, seconds(own), end, category)
    return script.end("solve").mpi_finalize()


class Findings(CommandCase):
    def findings(self, script, ranks=None, *options):
        self.text = self.nestlog("show", self.record(script, ranks, NESTLOG_TIMELINE="off"), "--findings", *options,
                                 env={"COLUMNS": "1000"})
        return re.findall(r"^\d+\. (.*)", self.text, re.MULTILINE)

    def test_one_slow_rank(self):
        self.assertEqual(self.findings(work_then_reduce([2, 2, 5, 2]), 4), [
            f"Imbalance in solve/assemble: rank 2 on {HOST} works 5.00 s against a mean of 2.75 s. "
            "Perfect balance would save 2.25 s (44.1% of the run).",
            "Waiting in solve/MPI_Allreduce: ranks lose a mean of 2.25 s (44.1% of the run), and spend up to 3.10 s "
            f"there. They wait for rank 2 on {HOST}, which spends 100 ms.",
            "Most self time: solve/assemble, 2.75 s (53.9%)."])
        self.assertEqual(table(self.text, "efficiency"), [["Main Stage", "5.10 s", "55.0%", "98.0%", "53.9%"]])

    def test_waiting_in_a_call_that_also_takes_time_of_its_own(self):
        self.assertIn("Waiting in solve/halo: ranks lose a mean of 1.00 s (10.0% of the run), and spend up to 3.00 s "
                      f"there. They wait for rank 1 on {HOST}, which spends 1.00 s.", self.findings(solver(), 2))

    def test_a_rank_that_passes_straight_through_a_call_is_not_blamed(self):
        script = started()
        for rank, (arrival, end) in enumerate([(1, 5), (1, 1), (1, 1), (5, 5)]):
            script.on(rank).call("work", 0, seconds(arrival)).call("MPI_Reduce", seconds(arrival), seconds(end), "mpi")
        self.assertIn("Waiting in MPI_Reduce: ranks lose a mean of 1.00 s (20.0% of the run), and spend up to 4.00 s "
                      f"there, most of all rank 0 on {HOST}. The totals do not show what holds it up.",
                      self.findings(script.at(seconds(5)).mpi_finalize(), 4))

    def test_a_subtree_is_not_called_the_run(self):
        script = started().begin("solve")
        for rank, work in enumerate([2, 6]):
            script.on(rank).call("MPI_Wait", seconds(work), seconds(6), "mpi")
        self.assertEqual(self.findings(script.end("solve").at(seconds(60)).mpi_finalize(), 2, "--subtree", "solve")[:1],
                         [f"Imbalance in solve: rank 1 on {HOST} works 6.00 s against a mean of 4.00 s. "
                          "Perfect balance would save 2.00 s (33.3% of solve)."])

    def test_a_subtree_that_only_workers_entered(self):
        script = alone()
        script.on(thread=1).begin("task").call("kernel", 0, seconds(3)).at(seconds(4)).end("task")
        self.assertEqual(self.findings(script.finalize(), None, "--subtree", "task"),
                         ["Most self time: kernel, 3.00 s (75.0%); task, 1.00 s (25.0%)."])

    def test_says_so_when_there_are_none(self):
        self.findings(alone().finalize())
        self.assertEqual(self.text.split("\n")[1:], ["", "There are no findings.", ""])

    def test_a_balanced_run_has_no_imbalance(self):
        self.assertEqual(self.findings(work_then_reduce([2, 2.02, 2.04]), 3),
                         ["Most self time: solve/assemble, 2.02 s (94.4%); solve/MPI_Allreduce, 120 ms (5.6%)."])

    def test_ranks_that_do_different_work_for_the_same_time_are_balanced(self):
        script = started().begin("step")
        script.on(0).call("wall", 0, seconds(8))
        script.on(1).call("inlet", 0, seconds(8))
        findings = self.findings(script.at(seconds(10)).end("step").mpi_finalize(), 2)
        self.assertEqual([finding.split(":")[0] for finding in findings], ["Most self time"])

    def test_without_mpi_calls_it_does_not_claim_that_time_is_work(self):
        self.assertIn(f"Imbalance in solve/assemble: rank 1 on {HOST} takes 5.00 s against a mean of 3.50 s. If "
                      "that is work and not waiting, perfect balance would save 1.50 s (29.4% of the run).",
                      self.findings(work_then_reduce([2, 5], "norm", None), 2))
        self.assertIn("No MPI calls were recorded", self.text)

    def test_ranks_that_take_turns_to_be_late(self):
        script = started()
        for rank in range(2):
            for step in range(2):
                start, arrival = seconds(3 * step), seconds(3 * step + (3 if step == rank else 1))
                script.on(rank).call("work", start, arrival).call("waiting", arrival, start + seconds(3), "wait")
        self.assertIn("Waiting for each other in Main Stage: ranks lose a mean of 2.00 s (33.3% of the run), and spend "
                      "up to 2.00 s there. No one rank is always the last.", self.findings(script.mpi_finalize(), 2))

    def test_efficiencies_of_each_stage(self):
        script = started()
        for rank, work in enumerate([1, 3]):
            own = script.on(rank).begin("[read]").call("MPI_Bcast", seconds(work), seconds(4), "mpi").end("[read]")
            own.begin("[solve]").call("MPI_Waitall", seconds(9), seconds(10), "mpi").end("[solve]")
        self.findings(script.mpi_finalize(), 2)
        self.assertEqual(table(self.text, "efficiency"), [["Main Stage", "10.0 s", "87.5%", "80.0%", "70.0%"],
                                                          ["solve", "6.00 s", "100.0%", "83.3%", "83.3%"],
                                                          ["read", "4.00 s", "66.7%", "75.0%", "50.0%"]])

    def test_an_event_too_short_to_time(self):
        script = alone()
        for call in range(2000):
            script.call("flux", 100 * call, 100 * call + 60)
        self.assertIn("Too short to time well: flux has 2000 calls a rank of 60 ns each, and timing them costs about "
                      "60.0 us (30.0% of the run). Time the loop around them instead, or leave them out with "
                      "NESTLOG_EXCLUDE='flux'.",
                      self.findings(script.at(200000).finalize()))

    def with_pair_costs(self, *costs):
        """The findings of 2000 calls of 2 us in 10 ms, had the ranks measured these costs."""
        script = alone()
        for call in range(2000):
            script.call("flux", 5000 * call, 5000 * call + 2000)
        self.record(script.at(10**7).finalize())
        facts = "".join(f'<fact kind="pair-cost" name="{cost}" ranks="0"/>' for cost in costs)
        self.write("run.xml", self.read("run.xml").replace("<metric ", facts + "<metric ", 1))
        return re.findall(r"\d\. (?:Too short|nestlog itself).*",
                          self.nestlog("show", "run.xml", "--findings", env={"COLUMNS": "1000"}))

    def test_our_own_cost_comes_first_and_goes_by_the_largest_that_was_measured(self):
        self.assertEqual(self.with_pair_costs(), [])
        self.assertEqual(self.with_pair_costs(*range(900, 1000), 1500), [
            "1. nestlog itself takes about 3.00 ms (30.0% of the run): built-in metrics make a begin and its end cost "
            "1.50 us, and that makes short calls look costly. Run without NESTLOG_METRICS for the times, or leave such "
            "calls out with NESTLOG_EXCLUDE."])

    def test_the_top_three_stand_under_the_tree(self):
        script = started()
        for rank in range(2):
            for phase in range(3):
                start, arrival = seconds(4 * phase), seconds(4 * phase + 1 + 3 * rank)
                script.on(rank).call(f"work{phase}", start, arrival)
                script.on(rank).call(f"sum{phase}", arrival, start + seconds(4), "mpi")
        findings = self.findings(script.mpi_finalize(), 2)
        self.assertEqual(len(findings), 7)
        self.assertEqual(re.findall(r"^\d+\. (.*)", self.nestlog("show", "run.xml", env={"COLUMNS": "1000"}),
                                    re.MULTILINE),
                         findings[:3])

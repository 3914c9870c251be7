"""What is said of memory. The player maps what it is told to, and has no callers here, so the holders are events."""
import re
import shutil

from command.cases import CommandCase
from command.test_stored import STORED
from heap.cases import MIB, PERIOD
from support.harness import SECOND, alone, parse_csv, parse_folded, started, unsanitized

BY_EVENT = {"NESTLOG_MEMORY": "on", "NESTLOG_STACKS": "off"}
WIDE = {"COLUMNS": "1000"}
MS = SECOND // 1000


def spike_and_leak():
    """Each of 100 steps of 10 ms leaks 1 MiB. After the 60th, rank 1 takes 300 MiB for 500 ms while rank 0 waits."""
    script, now = started().begin("set_up").leak(64 * MIB).end("set_up"), 0
    for step in range(100):
        script.begin("history").leak(MIB).at(now := now + 10 * MS).end("history")
        if step == 59:
            script.on(1).begin("workspace").touch(300 * MIB).at(now := now + 500 * MS).end("workspace")
            script.on(0).call("wait", now - 500 * MS, now, "mpi")
    return script.mpi_finalize()


def replicated(ranks):
    """Every rank has all of the mesh, and its part of the field."""
    script = started().begin("mesh").leak(16 * MIB).at(SECOND).end("mesh")
    return script.begin("field").leak(32 * MIB // ranks).at(2 * SECOND).end("field").mpi_finalize()


def host(name, ranks, sum_gb, limit_gb, rank, peak_gb):
    return (f'<host name="{name}" count="{ranks}" sum="{sum_gb}000000000" '
            f'largest="{rank} {peak_gb}000000000 {rank}000000000 {limit_gb}000000000 0 0 0"/>')


class Reports(CommandCase):
    def show(self, *arguments):
        return self.nestlog("show", "run.xml", *arguments, env=WIDE)

    def amounts(self, amount, path):
        return [int(row[f"heap/{amount}"]) for row in self.rows_of("ranks-csv") if row["name"] == path]

    def rows_of(self, form):
        return parse_csv(self.nestlog("convert", "run.xml", "-o", f"{form}:-"))

    def test_every_profile_has_the_true_peak_and_the_leak_in_spite_of_it(self):
        self.play(spike_and_leak(), 2)
        whole, low, high = self.rows_of("memory-csv")
        self.assert_row(whole, kind="host", ranks=2, rank=1, sum_bytes=int(low["peak_bytes"]) + int(high["peak_bytes"]))
        self.assert_row(high, kind="rank", rank=1, peak_ns=1100 * MS, heap_peak_bytes="")
        self.assertGreater(int(high["peak_bytes"]), 424 * MIB)
        peak = re.search(r", peak memory (\d+ MB) on rank 1\n", self.show())[1]
        self.assertIn(f"in tenths of {peak}", self.show("--timeline"))
        advice = r".*Run it again with --memory"
        self.assertRegex(self.show("--findings"), f"Memory keeps growing{advice}")
        self.assertRegex(self.show("--findings"), f"rank 1 on .* peaks at {peak}, and the others{advice}")
        self.assertIn("Its heap was not sampled.", self.show("--memory"))

    def test_the_peak_outlasts_the_main_thread(self):
        self.play(alone().exit_thread(), NESTLOG_SPOOL="spool")  # whose thread is then the last
        self.assertIn(", peak memory ", self.show())

    @unsanitized
    def test_both_are_named(self):
        self.play(spike_and_leak(), 2, **BY_EVENT)
        self.assertEqual(self.amounts("at_peak", "history"), [100 * MIB, 60 * MIB])
        self.assertEqual(self.amounts("at_end", "history"), [100 * MIB, 100 * MIB])
        self.assertEqual([self.amounts(amount, "workspace") for amount in ("at_peak", "at_end")], [[300 * MIB], [0]])
        self.assertEqual(self.amounts("growth", "set_up"), [0, 0])
        self.assert_row(self.rows_of("memory-csv")[2], heap_peak_ns=600 * MS)
        findings = self.show("--findings")
        self.assertRegex(findings, "It grows most in history, which gained 69.2 MB since the first quarter")
        self.assertIn("At its peak, workspace holds 315 MB more than on the others.", findings)
        memory = self.show("--memory")
        self.assertRegex(memory, r"The heap of rank 1 held at most 4\d\d MB, 600 ms into the run. It does not explain")
        self.assertRegex(memory, r"heap of rank 1\n.*\n +315 MB +\S+% +315 MB +workspace\n67.1 MB .* set_up\n")
        self.assertIn("heap of rank 1, within history\n", self.show("--memory", "--subtree", "history"))
        self.assertIn(" 105 MB  history\n", self.show("--memory", "--rank", 0))
        self.assert_valid()

    @unsanitized
    def test_a_holder_that_takes_no_time_is_shown_and_drawn(self):
        self.play(spike_and_leak(), 2, **BY_EVENT)
        self.assertNotIn(" set_up ", self.show("--depth", 1))
        self.assertIn(" set_up ", self.show("--depth", 1, "--metric", "heap/at_peak"))
        self.assertIn("\nset_up ", self.show("--flat", "--metric", "heap/at_peak"))
        stacks = parse_folded(self.nestlog("convert", "run.xml", "--metric", "heap/at_end", "--sum", "-o", "folded:-"))
        self.assertEqual(stacks["Main Stage;set_up"], 128 * MIB)

    @unsanitized
    def test_a_reset_keeps_what_is_held(self):
        script = alone().begin("set_up").leak(8 * MIB).touch(64 * MIB).at(SECOND).end("set_up").reset()
        self.play(script.begin("solve").touch(4 * MIB).at(2 * SECOND).end("solve").finalize(), **BY_EVENT)
        self.assertEqual([self.amounts(amount, path) for path in ("set_up", "solve")
                          for amount in ("at_peak", "at_end", "allocated")],
                         [[8 * MIB], [8 * MIB], [0], [4 * MIB], [0], [4 * MIB]])

    @unsanitized
    def test_the_heap_alone_shows_growth_where_no_event_reads_the_memory(self):
        script = alone()
        for step in range(40):
            script.at(step * SECOND).begin("history").leak(MIB).end("history")
        self.play(script.finalize(), NESTLOG_TIMELINE="off", **BY_EVENT)
        self.assertRegex(self.show("--findings"), r"Memory keeps growing\. It grows most in history, which gained 3")

    def test_the_host_nearest_to_its_memory_need_not_have_the_largest_rank(self):
        self.play(started().at(10 * SECOND).mpi_finalize(), 3)
        hosts = host("fat", 1, 50, 500, 0, 50) + host("thin&lt;", 2, 60, 64, 2, 35)
        self.write("run.xml", re.sub(r"(?s)<memory .*</memory>", f"<memory>{hosts}</memory>", self.read("run.xml")))
        self.assertIn("The host nearest to its memory is thin<, where the peaks of 2 ranks add up to 60.0 GB, or 93.8% "
                      "of the 64.0 GB that the job may use. Its largest is rank 2, with 35.0 GB by 2.00 s into the "
                      "run.", self.show("--memory"))
        self.assertIn(", peak memory 50.0 GB on rank 0\n", self.show())
        self.assertIn("A host is nearly out of memory: the peaks of the ranks on thin< add up to 60.0 GB", self.show())
        self.write("run.xml", self.read("run.xml").replace("fat", "wide"))
        self.assertRegex(self.refusal("show", "run.xml"), "the hosts of <memory> must be in order")

    def test_the_limit_is_the_least_of_the_control_groups_above_the_process(self):
        """It has the files of both versions, of which the process's own list chooses."""
        limited = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                   'mount -t tmpfs none /sys/fs/cgroup && cd /sys/fs/cgroup && mkdir memory && '
                   'echo 1500000000 | tee memory.max > memory/memory.limit_in_bytes && cd - && "$@"', "-"]
        if not shutil.which("unshare") or self.run_here(*limited, "true", status=None).returncode:
            self.skipTest("this machine does not let the user mount a small disk")
        self.write("script", "".join(alone().finalize().lines))
        self.run_here(*limited, self.player, "script", env={"NESTLOG_OUTPUT": "run.xml"})
        self.assertIn("of the 1.50 GB that the job may use", self.show("--memory"))

    @unsanitized
    def test_diff_and_scale_find_what_does_not_shrink(self):
        for ranks in 1, 4:
            self.play(replicated(ranks), ranks, outputs=f"{ranks}.xml", **BY_EVENT)
        runs = "1.xml", "4.xml", "--metric", "heap/at_peak"
        self.assertIn("mesh has 12.6 MB too much: it goes from 16.8 MB to 16.8 MB, where 4.19 MB would be ideal.",
                      self.nestlog("scale", *runs, env=WIDE))
        rows = {(row["name"], row["ranks"]): row for row in parse_csv(self.nestlog("scale", *runs, "-o", "csv:-"))}
        self.assert_row(rows["mesh", "4"], amount=16 * MIB, shrinks_by=1, lost=12 * MIB)
        self.assert_row(rows["field", "4"], amount=8 * MIB, shrinks_by=4, lost=0)
        self.assertRegex(self.nestlog("diff", *runs), r"\+50.3 MB +\+300\S* +16.8 MB +67.1 MB .* mesh\n")

    def test_every_view_takes_a_stored_heap(self):
        shutil.copy(STORED / "1.2-memory.xml", self.folder / "run.xml")
        shown = self.show("--memory", "--findings")
        self.assertIn(f"Blocks of {PERIOD / 1000} kB or more are exact", shown)
        self.assertIn("At its peak, workspace holds 315 MB more than on the others.", shown)
        self.nestlog("convert", "run.xml", "--rank", 0, "-o", "one.xml,one.html")
        self.assertIn('title="Who holds the heap"', self.read("one.xml"))
        self.assertRegex(self.nestlog("scale", "one.xml", "run.xml", "--metric", "heap/at_peak", env=WIDE),
                         "workspace has 315 MB too much: it has none on 1 rank.")

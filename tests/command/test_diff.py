import re

from command.cases import CommandCase, seconds, solver
from command.petsc_reports import NEW_LAYOUT, event, report
from command.scaling_runs import hiding
from faults.spool_case import stuck_job
from support.harness import FLAMEGRAPH, NESTLOG, alone, by_path, parse_csv

FOLDED = "Both runs were read from folded stacks, taking a weight of 1 as 1 us."


class Diff(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("old.folded", "solve 1000\nsolve;sweep 5000\nsolve;halo 2000\nsave 1990\ntiny 10\n")
        self.write("new.folded", "solve 1000\nsolve;sweep 5500\nsolve;halo 1000\nsolve;norm 700\ntiny 50\n")

    def diff(self, *options, **settings):
        return self.nestlog("diff", "old.folded", "new.folded", *options, **settings)

    def test_sorted_by_the_change_in_self_time(self):
        self.assertEqual([" ".join(line.split()) for line in self.diff().split("\n")[2:11]], [
            "The run takes 1.75 ms less (-17.5%).", FOLDED, "",
            "change old self new self old time new time path",
            "-1.99 ms gone 1.99 ms 1.99 ms save",
            "-1.00 ms -50.0% 2.00 ms 1.00 ms 2.00 ms 1.00 ms solve/halo",
            "+700 us new 700 us 700 us solve/norm",
            "+500 us +10.0% 5.00 ms 5.50 ms 5.00 ms 5.50 ms solve/sweep",
            "+40.0 us +400.0% 10.0 us 50.0 us 10.0 us 50.0 us tiny"])

    def test_threshold(self):
        self.assertRegex(self.diff("--threshold", 10), r"solve/halo\n.* Changes below the threshold of 10%: 3\.\n\Z")

    def test_a_run_against_itself(self):
        self.assertEqual(self.nestlog("diff", "old.folded", "old.folded", "--fail-above", 0).split("\n")[2:],
                         ["The run takes the same time.", FOLDED, "", "No path's time changed.", ""])

    def test_an_old_run_of_no_time_gives_no_percentage(self):
        self.write("old.folded", "solve 0\n")
        self.assertEqual(self.diff().split("\n")[2], "The run takes 8.25 ms more.")

    def test_two_columns_draw_a_differential_flame_graph(self):
        self.diff("-o", "diff.folded")
        self.assertEqual(self.read("diff.folded").replace("Main Stage;", "").splitlines(),
                         ["save 1990 0", "solve 1000 1000", "solve;halo 2000 1000", "solve;norm 0 700",
                          "solve;sweep 5000 5500", "tiny 10 50"])
        picture = self.run_here("perl", FLAMEGRAPH, "diff.folded").stdout
        self.assertEqual(re.search(r"<title>sweep \(([\d,]+) samples.*; (\S+)\)", picture).groups(),
                         ("5,500", "+6.06%"))

    def test_a_great_change_is_a_factor(self):
        self.write("new.folded", "tiny 2920\n")
        self.assertRegex(self.diff(), r"\+2\.91 ms +292x +10\.0 us")

    def test_it_fits_a_screen_unless_a_threshold_is_given(self):
        deep = ";".join(f"level_{level}" for level in range(30))
        self.write("new.folded", "".join(f"{deep};f{i} {100 + i}\n" for i in range(300)))
        lines = self.diff().splitlines()
        self.assertLessEqual((len(lines), max(map(len, lines))), (24, 100))
        self.assertRegex(lines[-1], r"321 more paths changed; --threshold 0 shows all\.$")
        self.assertEqual(self.diff("--threshold", 0).count(deep.replace(";", "/")), 301)

    def listed(self, *options):
        return [line.split()[-1] for line in self.diff(*options).split("\n\n")[1].splitlines()[1:-1]]

    def test_the_selections_of_show(self):
        self.assertEqual(self.listed("--subtree", "solve"), ["halo", "norm", "sweep"])
        self.assertEqual(self.listed("--depth", 1), ["save", "solve/(other)", "tiny"])
        self.assertEqual(self.listed("--filter", "norm"), ["solve/norm"])
        self.assertEqual(self.listed("--sort", "name"), ["solve/halo", "solve/norm", "save", "solve/sweep", "tiny"])
        self.assertNotIn("hides", self.diff("--depth", 1))
        self.assertEqual(self.diff("--subtree", "solve").split("\n")[2], "solve takes 200 us more (+2.5%).")
        self.assertEqual(self.refusal("diff", "old.folded", "new.folded", "--filter", "zzz"),
                         'no name in any of the runs matches "zzz"')

    def test_one_rank(self):
        self.record(solver(), 2)
        rows = by_path(parse_csv(self.nestlog("diff", "run.xml", "run.xml", "--rank", 1, "-o", "csv:-")))
        self.assert_row(rows["solve/sweep"], old_self_mean_ns=seconds(6), name="sweep", depth=2)

    def test_two_columns_are_read_back_as_the_comparison(self):
        self.diff("-o", "diff.folded,first.csv")
        self.nestlog("convert", "diff.folded", "-o", "again.csv,diff.html")
        self.assertEqual(self.read("again.csv"), self.read("first.csv"))
        self.assertEqual(self.nestlog("show", "diff.folded").split("\n")[2:], self.diff().split("\n")[2:])

    def test_different_numbers_of_ranks_compare_by_their_means(self):
        self.record(solver(), 2, "two.xml")
        script = alone().begin("solve").call("sweep", 0, seconds(4)).call("sweep", seconds(4), seconds(9)).end("solve")
        self.record(script.finalize(), name="one.xml")
        rows = by_path(parse_csv(self.nestlog("diff", "one.xml", "two.xml", "-o", "csv:-")))
        self.assert_row(rows["solve/sweep"], old_self_mean_ns=seconds(9), new_self_mean_ns=seconds(5),
                        old_calls_mean=2, new_calls_mean=1)
        self.assert_row(rows["setup"], old_self_mean_ns="", new_self_mean_ns=seconds(1.5))

    def caveats(self, old, new):
        return self.nestlog("diff", old, new, env={"COLUMNS": "1000"}).split("\n\n")[0].split("\n")[3:]

    def test_two_whole_runs_have_no_caveats(self):
        self.assertEqual(self.caveats(self.record(solver(), 2), "run.xml"), [])

    def test_estimates_are_said_to_be_so(self):
        self.assertEqual(self.caveats(self.write("petsc.xml", NEW_LAYOUT), self.record(solver(), 2)), [
            "The old run was read from PETSc's nested log, from whose ratios the calls and metrics are estimated.",
            "The old run hides small paths, whose figures are therefore unknown."])

    def changes(self, *arguments):
        table = self.nestlog("diff", *arguments).split("\n\n")[1].splitlines()[1:-1]
        return [" ".join(line.split()) for line in table]

    def test_a_hidden_path_is_neither_new_nor_gone(self):
        runs = (self.write("old.xml", hiding(2, other=10, MatMult=50, VecNorm=5)),
                self.write("new.xml", hiding(2, other=1, MatMult=44, VecDot=20)))
        self.assertEqual(self.changes(*runs), ["unknown hidden 2.00 s hidden 2.00 s KSPSolve/VecDot",
                                               "unknown 1.00 s 100 ms 1.00 s 100 ms KSPSolve/(other)",
                                               "-600 ms -12.0% 5.00 s 4.40 s 5.00 s 4.40 s KSPSolve/MatMult",
                                               "unknown 500 ms hidden 500 ms hidden KSPSolve/VecNorm"])
        self.nestlog("diff", *runs, "-o", "diff.md,diff.csv,diff.folded")
        self.assertIn("| unknown |  | 500 ms | hidden | `KSPSolve/VecNorm` |\n", self.read("diff.md"))
        self.assert_row(self.paths("diff.csv")["KSPSolve/VecDot"], old_time_mean_ns="", new_time_mean_ns=seconds(2))
        self.assertEqual(self.read("diff.folded").replace("Main Stage;", "").splitlines()[:-1],
                         ["KSPSolve 3000000 3600000", "KSPSolve;MatMult 5000000 4400000"])

    def test_a_path_is_gone_if_nothing_can_hide_it(self):
        old = self.write("old.xml", hiding(2, other=0, MatMult=50, VecNorm=5))
        new = self.write("new.xml", hiding(2, other=0, MatMult=55))
        self.assertIn("-500 ms gone 500 ms 500 ms ~1 to 0 KSPSolve/VecNorm", self.changes(old, new))

    def test_petscs_old_layout_hides_paths_without_a_trace(self):
        for name, events in ("old.xml", [event("VecSet", 5)]), ("new.xml", []):
            self.write(name, report(event("KSPSolve", 80), *events, after="<selftimertable/>"))
        self.nestlog("convert", "new.xml", "-o", "converted.xml")
        for new in "new.xml", "converted.xml":
            self.assertIn("unknown 500 ms hidden 500 ms hidden VecSet", self.changes("old.xml", new))

    def test_what_pruning_hid_is_unknown_too(self):
        self.record(solver(), 2)
        self.nestlog("convert", "run.xml", "--filter", "sweep", "-o", "pruned.xml")
        self.assertEqual({line.split()[0] for line in self.changes("run.xml", "pruned.xml")}, {"unknown"})
        self.assertIn("unknown 500 ms hidden 500 ms hidden setup/halo", self.changes("run.xml", "pruned.xml"))

    def test_lost_ranks_are_not_passed_off_as_a_gain(self):
        self.play(stuck_job(3, odd_rank=2).die(), 3, status=None, NESTLOG_SPOOL="spool")
        self.run_here(NESTLOG, "recover", "spool", "-o", "all.xml")
        next(self.folder.glob("spool/*.rank2.spool")).unlink()
        self.run_here(NESTLOG, "recover", "spool", "-o", "some.xml")
        source, *rest = self.caveats("all.xml", "some.xml")
        self.assertRegex(source, r"^Both runs were read from the spool of job \S+\.$")
        self.assertEqual([line for line in rest if "still open" not in line], [
            "Both runs were killed or still running, so the times cover only a part.",
            "In the new run, there is no recording of rank 2; all figures are of the other ranks.",
            "The means are over different ranks, so a change may be only that some are missing."])

    def test_refusals(self):
        self.diff("-o", "diff.xml")
        self.assertEqual(self.refusal("diff", "old.folded", "new.folded", "-o", "a.dot"),
                         "cannot write a comparison as dot; use one of xml, html, folded, text, csv, markdown")
        self.assertEqual(self.refusal("diff", "old.folded", "gone.xml", "--fail-above", 1),
                         "cannot read gone.xml: No such file or directory")
        self.assertEqual(self.refusal("show", "diff.xml"),
                         "diff.xml:3: this is a comparison of two profiles, not a profile")

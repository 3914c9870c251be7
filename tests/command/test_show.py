import os
import pty
import re
import subprocess

from command.cases import CommandCase, seconds, solver, table
from support.harness import ENVIRONMENT, NESTLOG, alone, started


class Tree(CommandCase):
    def setUp(self):
        super().setUp()
        self.record(solver(), 2, "run.xml,run.txt")

    def rows(self, *options, cells=1):
        return [row[:cells] if cells > 1 else row[0]
                for row in table(self.nestlog("show", "run.xml", *options), "path")]

    def test_is_what_the_library_printed(self):
        self.assertEqual(self.nestlog("show", "run.xml"), self.read("run.txt"))

    def test_reads_standard_input(self):
        self.assertEqual(self.nestlog("show", "-", stdin=self.read("run.xml").encode()), self.read("run.txt"))

    def test_depth_leaves_self_time_as_it_is(self):
        self.assertEqual(self.rows("--depth", 1, cells=4), [["[Main Stage]", "10.0 s", "100.0%", "1.00 s"],
                                                            ["  solve", "7.00 s", "70.0%", "0"],
                                                            ["  setup", "2.00 s", "20.0%", "1.50 s"]])

    def test_threshold_goes_by_the_slowest_rank(self):
        self.assertEqual(self.rows("--threshold", "25%", cells=2),
                         [["[Main Stage]", "10.0 s"], ["  solve", "7.00 s"], ["    sweep", "5.00 s"],
                          ["    halo", "2.00 s"], ["  (other)", "2.00 s"]])

    def test_sort(self):
        by_time = ["  solve", "    sweep", "    halo", "  setup", "    halo"]
        by_self = ["  setup", "    halo", "  solve", "    sweep", "    halo"]
        by_name = ["  setup", "    halo", "  solve", "    halo", "    sweep"]
        for key, order in {"time": by_time, "max": by_time, " Self ": by_self, "NAME": by_name,
                           "calls": by_name}.items():
            self.assertEqual(self.rows("--sort", key)[1:], order, key)
        self.assertEqual(self.rows("--sort", "metric", "--metric", "flops")[1:], by_time)

    def test_subtree_with_or_without_the_root(self):
        for path in "solve", "solve/", "Main Stage/solve":
            self.assertEqual(self.rows("--subtree", path, cells=3),
                             [["solve", "7.00 s", "100.0%"], ["  sweep", "5.00 s", "71.4%"],
                              ["  halo", "2.00 s", "28.6%"]])

    def test_filter_keeps_the_way_to_a_match_and_sums_the_rest(self):
        for pattern in "WEE", "sw*p", "solve/sweep", "Stage/s*e/w/":
            self.assertEqual(self.rows("--filter", pattern, cells=2),
                             [["[Main Stage]", "10.0 s"], ["  solve", "7.00 s"], ["    sweep", "5.00 s"],
                              ["    (other)", "2.00 s"], ["  (other)", "2.00 s"]])

    def test_one_rank(self):
        self.assertEqual(self.rows("--rank", 1, "--subtree", "solve", cells=2),
                         [["solve", "7.00 s"], ["  sweep", "6.00 s"], ["  halo", "1.00 s"]])

    def test_rank_0_is_not_called_one_rank(self):
        for options in [], ["--subtree", "solve"]:
            self.assertRegex(self.nestlog("show", "run.xml", "--rank", 0, *options), r"^play: rank 0 on 1 host, ")

    def test_a_filter_that_is_a_path_leaves_out_the_name_elsewhere(self):
        self.assertEqual(self.rows("--filter", "setup/halo"), ["[Main Stage]", "  setup", "    halo", "  (other)"])

    def test_the_head_has_the_activities_and_then_the_efficiencies(self):
        self.assertEqual(self.read("run.txt").split("\n")[1:3],
                         ["Time: compute 75.0%, MPI 25.0%",
                          "Parallel efficiency 75.0% (load balance 88.2%, communication 85.0%)"])
        self.assertEqual(self.nestlog("show", "run.xml", "--rank", 1).split("\n")[1], "Time: compute 85.0%, MPI 15.0%")

    def test_the_slowest_rank_is_the_one_that_works_and_not_one_that_waits(self):
        rows = table(self.read("run.txt"), "path")
        self.assertEqual([[row[0], *row[5:9]] for row in rows[1:4]], [["  solve", "7.00 s", "7.00 s", "6.00 s", "1"],
                                                                      ["    sweep", "4.00 s", "6.00 s", "6.00 s", "1"],
                                                                      ["    halo", "1.00 s", "3.00 s"]])

    def test_metric(self):
        rows = table(self.nestlog("show", "run.xml", "--metric", "flops"), "path")
        self.assertEqual(rows[2][-2:], ["3.00 kflop", "500 flop/s"])

    def test_loops_and_metrics_alone(self):
        self.assertEqual(self.nestlog("show", "run.xml", "--loops").split("\n")[1:],
                         ["", "Loops",
                          "solve: 2 iterations in all, 1 a call (at most 1), each 7.00 s (7.00 s to 7.00 s)",
                          "  100% halo + sweep", ""])
        self.assertEqual(table(self.nestlog("show", "run.xml", "--metrics"), "metric"),
                         [["flops", "Flops", "3.00 kflop", "300 flop/s", "2.00 kflop", "1", "solve/sweep"],
                          ["peak", "11 B", "(peak)", "11 B", "1", "solve/sweep"]])

    def test_what_is_not_there_is_refused_by_name(self):
        for options, message in {
            ("--rank", 2): "run.xml has no values for rank 2; it has those of ranks 0-1",
            ("--metric", "Flops"): 'run.xml has no metric "Flops"; it has flops, peak',
            ("--subtree", "swee"): 'run.xml has no path "swee"; --filter finds a part of a name',
            ("--subtree", "halo"):
                '"halo" ends 2 paths of run.xml; choose one: solve/halo (2.00 s); setup/halo (500 ms)',
            ("--filter", "x*"): 'no name in run.xml matches "x*"',
            ("--callers", "hal"): 'run.xml has nothing named "hal"; --flat lists the names',
            ("--subtree", "setup", "--filter", "sweep"): 'no name in the selected part of run.xml matches "sweep"',
            ("--depth", 1, "--callers", "halo"):
                'the selected part of run.xml has nothing named "halo"; --flat lists the names',
            ("--flat", "--sort", "max"): "--sort max is for the tree; a table of names has only means",
            ("--sort", "metric"): "--sort metric needs --metric, to say which",
        }.items():
            self.assertEqual(self.refusal("show", "run.xml", *options), message)

    def test_a_rank_whose_values_were_not_kept(self):
        self.record(solver(), 2, NESTLOG_DETAIL="0")
        self.assertEqual(self.refusal("show", "run.xml", "--rank", 1),
                         "run.xml has no values for rank 1; it has those of rank 0")
        self.assertEqual(self.refusal("show", self.write("a.folded", "a 1\n"), "--rank", 0),
                         "a.folded has no values for rank 0; it has those of no single rank")

    def test_a_path_that_only_another_rank_entered(self):
        script = started()
        script.on(0).call("save", 0, 5)
        self.record(script.at(5).mpi_finalize(), 2)
        self.assertEqual(self.refusal("show", "run.xml", "--rank", 1, "--subtree", "save"),
                         'run.xml has no path "save" on that rank; --filter finds a part of a name')

    def test_loops_that_are_unknown_are_not_denied(self):
        for arguments in ["run.xml", "--rank", 1], ["run.xml", "--depth", 0], [self.write("a.folded", "a 1\n")]:
            self.assertIn("Its loops are unknown", self.nestlog("show", *arguments, "--loops"))


class Names(CommandCase):
    """An event and a stage of one name, and a name with a slash."""

    def setUp(self):
        super().setUp()
        script = alone().call("save", 0, seconds(1)).begin("[save]").call("I/O", seconds(1), seconds(3))
        self.record(script.at(seconds(4)).end("[save]").finalize())

    def test_a_subtree_is_found_as_the_csv_or_the_tree_shows_it(self):
        for path, top in {"save": ["save", "1.00 s"], "[save]": ["[save]", "3.00 s"], "save/I\\/O": ["I/O", "2.00 s"],
                          "[Main Stage]/[save]/I/O": ["I/O", "2.00 s"]}.items():
            self.assertEqual(table(self.nestlog("show", "run.xml", "--subtree", path), "path")[0][:2], top)
        for path in "[save", "[save]/[I/O]", "save/I", "save//":
            self.assertIn("has no path", self.refusal("show", "run.xml", "--subtree", path))

    def test_callers_of_a_stage_as_the_flat_table_shows_it(self):
        for name, tops in {"save": ["save", "[save]"], "[save]": ["[save]"], "I/O": ["I/O"]}.items():
            text = self.nestlog("show", "run.xml", "--callers", name)
            self.assertEqual(re.findall(r"^(\S+) .*%", text, re.MULTILINE), tops)


class ByName(CommandCase):
    def setUp(self):
        super().setUp()
        script = alone()
        for level in range(3):
            script.at(seconds(level)).begin("cycle")
        script.at(seconds(3)).end("cycle").end("cycle").call("smooth", seconds(3), seconds(5)).end("cycle")
        self.record(script.call("smooth", seconds(5), seconds(6)).call("smooth", seconds(6), seconds(8)).finalize())

    def rows(self, *options):
        """The name, self time, time and calls."""
        return [[row[i] for i in (0, 1, 3, 5)] for row in table(self.nestlog("show", "run.xml", *options), "name")]

    def test_flat_counts_recursion_once(self):
        self.assertEqual(self.rows("--flat"), [["smooth", "5.00 s", "5.00 s", "3"], ["cycle", "3.00 s", "5.00 s", "3"],
                                               ["[Main Stage]", "0", "8.00 s", "1"]])

    def test_flat_filters_rows_and_keeps_their_figures(self):
        self.assertEqual(self.rows("--flat", "--filter", "cyc"), [["cycle", "3.00 s", "5.00 s", "3"]])

    def test_flat_sums_only_the_matching_paths(self):
        self.assertEqual(self.rows("--flat", "--filter", "cycle/smooth"), [["smooth", "2.00 s", "2.00 s", "1"]])
        self.assertEqual(self.rows("--flat", "--filter", "cycle/cycle"), [["cycle", "2.00 s", "2.00 s", "2"]])

    def test_a_filter_may_be_spelt_as_names_and_paths_are_printed(self):
        self.assertEqual(self.rows("--flat", "--filter", "[Main Stage]/smooth"), [["smooth", "3.00 s", "3.00 s", "2"]])
        self.assertEqual(self.rows("--flat", "--filter", ".../cycle/sm...th"), [["smooth", "2.00 s", "2.00 s", "1"]])

    def test_callers_and_callees(self):
        lines = self.nestlog("show", "run.xml", "--callers", "cycle").split("\n")
        self.assertEqual([" ".join(line.split()) for line in lines[3:10]], [
            "cycle 3.00 s 37.5% 5.00 s 62.5% 3 2.67 s 3",
            "is called by",
            "[Main Stage] 1.00 s 12.5% 5.00 s 62.5% 1 5.00 s 1",
            "cycle 2.00 s 25.0% 2.00 s 25.0% 2 1.50 s 2",
            "calls",
            "cycle 2.00 s 25.0% 2.00 s 25.0% 2 1.50 s 2",
            "smooth 2.00 s 25.0% 2.00 s 25.0% 1 2.00 s 1"])

    def test_says_so_when_there_are_no_loops_or_metrics(self):
        text = self.nestlog("show", "run.xml", "--loops", "--metrics")
        self.assertRegex(text, "It has no loops.*\n\nIt has no metrics")


class Shares(CommandCase):
    """Both ranks solve for 1 s and end their own run there, but for rank 0, which writes until 4 s."""

    def setUp(self):
        super().setUp()
        script = started().call("solve", 0, seconds(1))
        script.on(0).call("write", seconds(1), seconds(4))
        self.record(script.mpi_finalize(), 2)

    def test_all_are_of_the_elapsed_time(self):
        text = self.nestlog("show", "run.xml", env={"COLUMNS": "1000"})
        self.assertEqual([row[:3] for row in table(text, "path")],
                         [["[Main Stage]", "2.50 s", "62.5%"], ["  write", "1.50 s", "37.5%"],
                          ["  solve", "1.00 s", "25.0%"]])
        self.assertIn("Most self time: write, 1.50 s (37.5%); solve, 1.00 s (25.0%).", text)
        self.assertIn("would save 1.50 s (37.5% of the run)", text)
        self.assertEqual(table(self.nestlog("show", "run.xml", "--flat"), "name")[0][:5],
                         ["write", "1.50 s", "37.5%", "1.50 s", "37.5%"])
        self.assertIn("write\\n1.50 s (37.5%)", self.nestlog("convert", "run.xml", "-o", "dot:-"))

    def test_so_are_those_of_a_rank_that_ended_early(self):
        self.nestlog("convert", "run.xml", "--rank", 1, "-o", "one.xml")
        self.assert_valid("one.xml")
        for arguments in ["run.xml", "--rank", 1], ["one.xml"]:
            self.assertEqual(table(self.nestlog("show", *arguments), "path")[1][:3], ["  solve", "1.00 s", "25.0%"])

    def test_threads_pass_100_percent_and_have_one_time_per_call(self):
        script = alone().begin("assemble").here()
        for thread in 1, 2, 3:
            script.on(thread=thread).attach().call("kernel", 0, seconds(1))
        self.record(script.end("assemble").finalize())
        self.assertEqual([[row[0], *row[3:7]] for row in table(self.nestlog("show", "run.xml", "--flat"), "name")[:2]],
                         [["kernel", "3.00 s", "300.0%", "3", "1.00 s"],
                          ["assemble", "4.00 s", "400.0%", "1", "1.00 s"]])


class Brief(CommandCase):
    def setUp(self):
        super().setUp()
        large, small = (f"large{i} 4000\n" for i in range(20)), (f"small{i} 100\n" for i in range(200))
        self.write("a.folded", "".join([*large, *small]))

    def test_many_paths_raise_the_threshold_and_it_says_how_to_see_more(self):
        text = self.nestlog("show", "a.folded", env={"COLUMNS": "1000"})
        self.assertEqual([row[:2] for row in table(text, "path")[20:]], [["  large9", "4.00 ms"],
                                                                         ["  (other)", "20.0 ms"]])
        self.assertIn("To be brief, this hides 200 paths below 0.2% of the run. --threshold 0.01 shows them", text)

    def test_a_choice_of_rows_and_a_written_report_are_whole(self):
        for verb, *options in ["show", "--threshold", 0.01], ["show", "--depth", 1], ["convert", "-o", "-"]:
            self.assertEqual(len(table(self.nestlog(verb, "a.folded", *options), "path")), 221)


class LongNames(CommandCase):
    ARGUMENTS = ", ".join(["Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace>"] * 3)

    def shown(self, *names):
        """The names as a tree has them in 40 columns."""
        self.write("a.folded", "".join(f"{name} {900 - i}\n" for i, name in enumerate(names)))
        self.text = self.nestlog("show", "a.folded", env={"COLUMNS": "73"})
        return [row[0].strip() for row in table(self.text, "path")[1:]]

    def test_template_arguments_go_first(self):
        self.assertEqual(self.shown(f"Solver<{self.ARGUMENTS}>::apply_preconditioner"),
                         ["Solver<Kokkos:...>::apply_preconditioner"])

    def test_what_differs_stays(self):
        first, second = (f"Parallel<{self.ARGUMENTS}, {tag}, {self.ARGUMENTS}>::run" for tag in ("Pack", "Unpack"))
        self.assertEqual(self.shown(first, second),
                         ["Parallel<Kokkos::View<...Pack...>::run", "Parallel<Kokkos::View...Unpack...>::run"])
        self.assertRegex(self.text, r"(?s)Most self time: Parallel<.*\.\.\.Pack\.\.\..*\.\.\.Unpack\.\.\.")

    def test_a_name_without_brackets_loses_its_middle(self):
        self.assertEqual(self.shown("module_radiation_driver::compute_longwave_fluxes_in_column", "größe<" * 20),
                         ["module_radiation_d...e_fluxes_in_column", "größe<größe<größe<...größe<größe<größe<"])

    def test_names_sort_in_either_case(self):
        self.write("a.folded", "Zeta 1\nalpha 1\nBeta 1\n")
        rows = table(self.nestlog("show", "a.folded", "--flat", "--sort", "name"), "name")
        self.assertEqual([row[0] for row in rows], ["alpha", "Beta", "[Main Stage]", "Zeta"])


class Terminal(CommandCase):
    def on_terminal(self, *arguments, stream="stdout", feed=None, **settings):
        """What a terminal gets. `feed` is given the process and the terminal, to write the input."""
        ours, theirs = pty.openpty()
        environment = {**ENVIRONMENT, "TERM": "xterm", "NO_COLOR": "", **settings}
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, stream: theirs}
        with subprocess.Popen([NESTLOG, *arguments], cwd=self.folder, env=environment, **streams) as process:
            os.close(theirs)
            shown = feed(process, ours) if feed else b""
            process.stdin.close()
            try:
                while part := os.read(ours, 1 << 16):
                    shown += part
            except OSError:  # how a terminal ends
                pass
        os.close(ours)
        self.assertEqual(process.returncode, 0)
        return shown.decode()

    def test_colour_and_bars_only_on_a_terminal_that_wants_them(self):
        self.write("a.folded", "a 1\n")
        self.assertRegex(self.on_terminal("show", "a.folded"), "\033\\[34m█{10}\033\\[0m")
        for text in self.nestlog("show", "a.folded"), self.on_terminal("show", "a.folded", NO_COLOR="1"):
            self.assertIn("[Main Stage]", text)
            self.assertNotRegex(text, "[\033█]")

    def test_a_name_cannot_steer_the_terminal(self):
        self.write("a.folded", "\033[2Jwipe 1\n")
        self.assertIn("\\x1b[2Jwipe", self.on_terminal("show", "a.folded", NO_COLOR="1"))

    def test_progress_shows_while_input_lasts_and_is_erased(self):
        def feed_until_it_shows(process, terminal):
            os.set_blocking(terminal, False)
            for _ in range(50000):
                process.stdin.write(b"a 1\n" * 16384)
                try:
                    first = os.read(terminal, 1 << 16)
                except BlockingIOError:
                    continue
                os.set_blocking(terminal, True)
                return first
        self.assertRegex(self.on_terminal("show", "-", stream="stderr", feed=feed_until_it_shows),
                         r"\A(\r\033\[Kreading standard input: [\d.]+ MB)+\r\033\[K\Z")

    def test_a_closed_pipe_is_quiet(self):
        self.write("a.folded", "".join(f"name{i} 1\n" for i in range(5000)))
        result = self.run_here("bash", "-o", "pipefail", "-c", '"$0" show a.folded --flat --findings | head -1',
                               NESTLOG)
        self.assertEqual((result.stdout, result.stderr), ("5.00 ms\n", ""))

    def test_a_full_disk_is_an_error(self):
        result = self.run_here("sh", "-c", '"$0" show - >/dev/full', NESTLOG, stdin=b"a 1\n", status=2)
        self.assertEqual(result.stderr, "nestlog: cannot write standard output: No space left on device\n")

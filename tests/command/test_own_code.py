"""Reports speak of the program's own functions, and of the kind of work that they do."""
import re
import socket

from command.cases import CommandCase, seconds, table
from command.sampled_runs import PRINTF, script_of, with_functions, writing
from support.harness import parse_csv

WIDE = {"COLUMNS": "1000"}


class Sampled(CommandCase):
    def sampled(self, *ranks, name="run.xml", **settings):
        self.record(script_of(*ranks), len(ranks), name, **settings)
        return self.write(name, with_functions(self.read(name)))

    def show(self, *options):
        return self.nestlog("show", "run.xml", *options, env=WIDE).replace(f" on {socket.gethostname()}", "")

    def tree(self, *options):
        return [(row[0], row[1], row[3]) for row in table(self.show(*options), "path")]

    def findings(self, *ranks):
        self.sampled(*ranks)
        return re.findall(r"(?m)^\d+\. (.*)", self.show("--findings"))


class Trees(Sampled):
    def test_the_insides_of_a_runtime_and_a_chain_of_callers_take_no_rows(self):
        self.sampled(writing(4))
        self.assertEqual([(name.strip(), time, own) for name, time, own in self.tree()], [
            ("[Main Stage]", "10.0 s", "0"), ("~main", "10.0 s", "0"), ("~solve", "6.00 s", "6.00 s"),
            ("~save", "4.00 s", "0"), ("~.../write_fields", "4.00 s", "0"), ("~write_p", "2.00 s", "0"),
            ("~fprintf", "2.00 s", "2.00 s"), ("~write_u", "2.00 s", "0"), ("~fprintf", "2.00 s", "2.00 s")])
        self.assertEqual(len(self.tree("--all-frames")), 15)
        self.assertEqual(len(self.csv_of("run.xml")), 15)

    def test_what_a_runtime_calls_back_stands_under_its_entry_with_exact_figures(self):
        def sorting(first, second):
            return [("~main/~qsort@c/~merge@c/~compare", first), ("~main/~qsort@c/~merge@c/~merge@c/~compare", second),
                    ("~main/~qsort@c/~merge@c", 1)]
        self.sampled(sorting(1, 2), sorting(4, 1))
        self.assertEqual([[cell.strip() for cell in row] for row in table(self.show(), "path")[2:]],
                         [["~qsort", "5.00 s", "83.3%", "1.00 s", "4.00 s", "6.00 s", "1"],
                          ["~compare", "4.00 s", "66.7%", "4.00 s", "3.00 s", "5.00 s", "1"]])

    def test_an_entry_keeps_its_slowest_rank_when_ranks_are_not_kept(self):
        self.sampled([(f"~main/{PRINTF}", 1)], [(f"~main/{PRINTF}", 3)], NESTLOG_DETAIL="none")
        self.assertEqual(table(self.show(), "path")[-1][-2:], ["3.00 s", "1"])

    def test_a_template_of_the_standard_library_is_a_runtime_in_any_file(self):
        self.sampled([("~main/~std::sort<int*>/~std::__introsort_loop<int*>/~less", 1)])
        self.assertEqual([row[0].strip() for row in self.tree()[2:]], ["~std::sort<int*>", "~less"])

    def test_tables_of_names_leave_the_insides_out_unless_they_are_asked_for(self):
        self.sampled(writing(4))
        self.assertEqual(table(self.show("--flat"), "name")[1][:2], ["~fprintf", "4.00 s"])
        for options in ["--callers", "__printf_fp_l"], ["--filter", "printf_fp"], ["--subtree", "write_u/fprintf"]:
            self.assertIn("~__vfprintf_internal", self.show(*options))

    def test_libraries_add_up_to_the_run(self):
        self.sampled([*writing(4, 5), ("~main/MPI_Barrier", 1)])
        self.assertEqual([row[:3] for row in table(self.show("--libraries"), "library")],
                         [["solver", "5.00 s", "50.0%"], ["libc.so.6", "4.00 s", "40.0%"],
                          ["(MPI calls)", "1.00 s", "10.0%"]])

    def test_much_work_without_names_gets_a_line_on_what_to_do(self):
        self.sampled([("~main/~solver+0x1200", 2), (f"~main/~solver+0x1300/{PRINTF}", 1), ("~main/~solve", 7)])
        self.assertRegex(self.show(), r"\n30\.0% of the work is in functions without a name, for lack of symbols in "
                                      r"solver; .* nestlog symbolize ")
        self.sampled([("~main/~solver+0x1200", 1), ("~main/~solve/~libc.so.6+0x100@c", 9)])
        self.assertNotIn("symbols", self.show())


class Subtrees(Sampled):
    def setUp(self):
        super().setUp()
        self.sampled([("~main/~Foam::Time::write/~Foam::Registry::write/~Foam::Registry::write/~flush", 4),
                      ("~main/~Foam::solve/~smooth", 3), ("~main/~correct/~Foam::solve/~smooth", 2),
                      ("~main/~Foam::Field<Foam::Vector<double>, Foam::volMesh>::negate", 1)])

    def test_a_name_or_an_ending_is_enough_as_any_report_prints_it(self):
        for text, time in {"flush": "4.00 s", "~flush": "4.00 s", "Time::write": "4.00 s", "write": "4.00 s",
                           "Foam::Registry::write": "4.00 s", "correct/Foam::solve": "2.00 s",
                           ".../correct/.../smooth": "2.00 s", "correct/smooth": "2.00 s",
                           "main/Foam::solve/smooth": "3.00 s", "Foam::Field<...>::negate": "1.00 s"}.items():
            with self.subTest(text):
                self.assertEqual(self.tree("--subtree", text)[0][1], time)

    def test_several_are_listed_so_that_each_can_be_chosen(self):
        self.assertEqual(self.refusal("show", "run.xml", "--subtree", "smooth"),
                         '"smooth" ends 2 paths of run.xml; choose one: main/Foam::solve/smooth (3.00 s); '
                         ".../correct/Foam::solve/smooth (2.00 s)")

    def test_a_part_of_a_name_is_not_enough(self):
        self.assertIn('has no path "mooth"', self.refusal("show", "run.xml", "--subtree", "mooth"))


class KindsOfWork(Sampled):
    def test_output_is_named_by_the_outermost_function_that_does_little_else(self):
        self.assertEqual(self.findings(writing(4)), [
            "Output takes 4.00 s (40.0% of the run) in main/save, mostly formatting numbers as text. Write binary, or "
            "less often.", "Most self time: main/solve, 6.00 s (60.0%)."])

    def test_that_is_not_the_loop_around_it_however_much_output_there_is(self):
        stacks = [("~main/~run/~solve", 2), (f"~main/~run/~save/{PRINTF}", 8)]
        self.assertRegex(self.findings(stacks)[0], r"^Output takes 8\.00 s .* in \.\.\./run/save, ")
        self.assertRegex(self.findings([(f"~main/~save/{PRINTF}", 8)])[0], r" in main/save, ")

    def test_a_functions_own_arithmetic_is_no_output(self):
        self.assertEqual(self.findings([("~main/~step", 4), (f"~main/~step/{PRINTF}", 6)]), [
            "Output takes 6.00 s (60.0% of the run) in .../step/fprintf, mostly formatting numbers as text. Write "
            "binary, or less often.", "Most self time: main/step, 4.00 s (40.0%)."])

    def test_nor_is_text_that_is_not_written(self):
        stacks = [("~main/~keys/~snprintf@c/~__vfprintf_internal@c", 4), ("~main/~solve", 5)]
        self.assertRegex(self.findings(stacks)[0], r"^Formatting text takes 4\.00 s .* in main/keys\. ")
        self.assertRegex(self.findings([*stacks, ("~main/~keys/~fwrite@c", 1)])[0], r"^Output takes 5\.00 s ")

    def test_an_unnamed_function_of_fortrans_runtime_is_known_by_what_it_calls(self):
        reading, multiplying = (f"~main/~{name}/~libgfortran.so.5+0x{len(name)}@fortran" for name in ("load", "solve"))
        self.assertRegex(self.findings([(reading, 3), (f"{reading}/~strtod@c", 1), (multiplying, 6)])[0],
                         r"^Input takes 4\.00 s \(40\.0% of the run\) in main/load, ")

    def test_a_rank_that_is_not_kept_is_late_in_its_own_code_too(self):
        self.sampled([("~main/~solve", 6), ("~main/MPI_Barrier", 4)], writing(4), NESTLOG_DETAIL="0")
        self.assertRegex(self.show("--findings"), r"\. A late rank: rank 1 is still at work in main/save, ")
        self.assertNotIn("printf", self.show("--findings"))

    def test_a_rank_that_is_a_little_slower_everywhere_raises_no_alarm(self):
        def even(factor):
            return [*((f"~main/~{name}", factor) for name in "abcd"), ("~main/MPI_Barrier", 4 * (slowest - factor))]
        for slowest, start in (1.15, "Most self time"), (1.5, "A late rank: rank 0"):
            self.assertTrue(self.findings(even(slowest), even(1))[0].startswith(start))

    def test_input(self):
        self.assertRegex(self.findings([("~main/~load/~__isoc99_fscanf@c/~malloc@c", 3), ("~main/~solve", 7)])[0],
                         r"^Input takes 3\.00 s \(30\.0% of the run\) in main/load, mostly reading numbers from text")

    def test_one_call_of_fortran_formats_and_writes(self):
        call = "~main/~save/~_gfortran_transfer_array_write"
        for inner, words in {"~snprintf@c": "formatting numbers as text", "~write@c": "writing to files"}.items():
            stacks = [(call, 1), (f"{call}/{inner}", 3), ("~main/~solve", 6)]
            self.assertIn(f"mostly {words}.", self.findings(stacks)[0])

    def test_allocating_copying_and_libraries(self):
        for call, start in {
            "~operator new/~malloc@c": "Allocating memory takes 3.00 s (30.0% of the run), above all in main/step, "
                                       "which calls operator new. ",
            "~__memmove_avx_unaligned@c": "Copying and clearing memory takes 3.00 s ",
            "~pow@m/~__ieee754_pow_fma@m": "The maths library takes 3.00 s (30.0% of the run), above all in main/step, "
                                           "which calls pow. ",
            "~dgemm@blas/~memcpy@c": "BLAS and LAPACK take 3.00 s (30.0% of the run), above all in main/step, which "
                                     "calls dgemm of /lib/libblas.so.3. ",
        }.items():
            with self.subTest(call):
                first = self.findings([(f"~main/~step/{call}", 3), ("~main/~solve", 7)])[0]
                self.assertEqual(first[:len(start)], start)

    def test_a_little_of_each_raises_no_alarm_and_nor_do_the_programs_own_names(self):
        stacks = [("~main/~write", 2), ("~main/~pow", 2), ("~main/~solve", 3), ("~main/~solve/~malloc@c", 0.5),
                  ("~main/~solve/~exp@m", 2), (f"~main/~log/{PRINTF}", 0.5)]
        finding, = self.findings(stacks)
        self.assertRegex(finding, r"^Most self time: main/solve, 5\.50 s \(55\.0%\); ")

    def test_a_function_has_the_self_time_of_all_its_paths(self):
        self.assertEqual(self.findings([("~main/~a/~smooth", 3), ("~main/~b/~smooth", 3), ("~main/~c", 4)]),
                         ["Most self time: smooth, 6.00 s (60.0%); main/c, 4.00 s (40.0%)."])

    def test_our_own_cost_comes_first(self):
        stacks = [("~main/~save/fwrite()@file-call", 1), ("~main/~save/~(nestlog)", 2), ("~main/~solve", 7)]
        self.assertNotIn("nestlog itself", self.findings(stacks)[0])
        xml = re.sub(r'(name="fwrite\(\)".*? calls=")1 1 0 1 ', r"\g<1>20000 20000 0 20000 ", self.read("run.xml"))
        self.write("run.xml", xml)
        self.assertIn("1. nestlog itself takes about 2.00 s (20.0% of the run), above all to time 20000 calls of "
                      "fwrite(). For the times, run with --stacks alone.", self.show("--findings"))

    def test_ranks_wait_for_the_output_and_not_for_printf(self):
        findings = self.findings(writing(4), [("~main/~solve", 6), ("~main/MPI_Barrier", 4)])
        self.assertRegex(findings[0], r"^Serial writing: rank 0 alone works 4\.00 s in main/save, mostly formatting "
                                      r"numbers as text\. The others wait in main/MPI_Barrier, which costs 2\.00 s ")
        self.assertEqual(len(findings), 2)
        self.assertRegex(self.show("--waiting"), r"\nwaiting caused in .*\nmain/save +2\.00 s +20\.0% +output\n\n")
        self.assertNotIn("printf", self.show("--timeline"))

    def test_a_late_ranks_kind_of_work_is_that_of_the_whole_path(self):
        def cycle(each):
            return [(f"~main/~cycle/{part}", each) for part in ("~smooth", "~restrict", "~prolong", "~memset@c")]
        finding = self.findings(cycle(2), [*cycle(1), ("~main/MPI_Barrier", 4)])[0]
        self.assertIn("rank 0 works 8.00 s in main/cycle, where the others need 4.00 s. The others wait", finding)


class SeveralRuns(Sampled):
    def test_diff_gives_output_one_row_and_its_csv_has_everything(self):
        runs = self.sampled(writing(1), name="old.xml"), self.sampled(writing(4), name="new.xml")
        row, = table(self.nestlog("diff", *runs, "-o", "-,diff.csv", env=WIDE), "change")
        self.assertEqual((row[0].strip(), row[-1]), ("+3.00 s", "output in main/save"))
        path = "main/save/write_all/write_registry/write_fields/write_u/fprintf/__vfprintf_internal/__printf_fp_l"
        self.assert_row(self.paths("diff.csv")[path], new_time_mean_ns=seconds(2))
        self.assertIn("__printf_fp_l", self.nestlog("diff", *runs, "--all-frames"))
        self.assertIn("write_u", self.nestlog("diff", *runs, "--filter", "write_u"))

    def test_other_work_that_appears_in_the_output_is_not_called_output(self):
        runs = (self.sampled([("~main/~solve", 6), (f"~main/~save/{PRINTF}", 1)], name="old.xml"),
                self.sampled([("~main/~solve", 6), (f"~main/~save/{PRINTF}", 1), ("~main/~save/~average", 5)],
                             name="new.xml"))
        row, = table(self.nestlog("diff", *runs, env=WIDE), "change")
        self.assertEqual(row[-1], "main/save/average")

    def test_scale_says_that_output_does_not_shrink(self):
        runs = self.sampled(writing(4, 8), name="1.xml"), self.sampled(writing(4, 4), writing(4, 4), name="2.xml")
        text = self.nestlog("scale", *runs, "-o", "-,scale.csv", env=WIDE)
        self.assertIn("main/save loses 2.00 s (100.0% of the loss). That is output: ", text)
        self.assertNotIn("printf", text)
        self.assertTrue(any(row["name"] == "__printf_fp_l" for row in parse_csv(self.read("scale.csv"))))

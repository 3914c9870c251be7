import gzip
import re
import struct

from command.cases import CommandCase, every_feature, seconds, solver, table
from command.petsc_reports import NEW_LAYOUT, OLD_LAYOUT, event, report
from support.harness import NESTLOG, said

STACKS = "main;solve 300\nmain;solve;level 2 500\nmain 200\n"


class Petsc(CommandCase):
    def test_both_layouts_give_times_that_add_up(self):
        for layout in NEW_LAYOUT, OLD_LAYOUT:
            rows = self.csv_of(self.write("petsc.xml", layout))
            self.assertEqual({path: (row["kind"], int(row["time_mean_ns"]), int(row["self_mean_ns"]))
                              for path, row in rows.items()},
                             {"": ("stage", seconds(10), seconds(2)), "KSPSolve": ("", seconds(8), seconds(2.5)),
                              "KSPSolve/MatMult": ("", seconds(5), seconds(5)),
                              "KSPSolve/other": ("other", seconds(0.5), seconds(0.5))})
            self.assert_row(rows["KSPSolve/MatMult"], time_min_ns=seconds(4), time_min_rank=1, time_max_ns=seconds(6),
                            time_max_rank=0, calls=96, flops=2500000000)

    def test_what_it_does_not_hold_is_unknown_and_stays_so(self):
        self.nestlog("convert", self.write("petsc.xml", OLD_LAYOUT), "-o", "run.xml")
        self.assert_valid()
        self.assert_row(self.csv_of("run.xml")["KSPSolve"], ranks="", threads="", time_max_ns="", time_stddev_ns="",
                        call_min_ns="", iterations="", flops="")
        self.assertEqual([row[:7] for row in table(self.nestlog("show", "run.xml"), "path")[1:4]],
                         [["  KSPSolve", "8.00 s", "80.0%", "2.50 s", "~4", "?", "?"],
                          ["    MatMult", "5.00 s", "50.0%", "5.00 s", "~48", "4.00 s", "6.00 s"],
                          ["    (other)", "500 ms", "5.0%", "500 ms", "?"]])

    def megaflops(self, *events, ranks):
        rows = self.csv_of(self.write("petsc.xml", report(*events, ranks=ranks)))
        return {path: float(row["flops"]) / 1e6 for path, row in rows.items() if path and row["flops"]}

    def test_flops_of_ranks_that_differ_in_time_and_so_in_rate(self):
        same_work = event("dot", (25, 10, 40, 0, 1), mflops=(5, 2, 8, 1, 0))  # 8 Mflop each, in 1 s and in 4 s
        self.assertEqual(self.megaflops(same_work, ranks=2), {"dot": 16})
        on_one_rank = event("coarse", (10, 0, 40, 0, 3), mflops=(0.5, 0, 2, 0, 3))
        self.assertEqual(self.megaflops(on_one_rank, ranks=4), {"coarse": 8})

    def test_estimates_shrink_to_fit_their_parent_and_exact_figures_stay(self):
        exact, rough = event("axpy", 10, mflops=1), event("dot", (25, 10, 40, 0, 1), mflops=(5, 2, 8, 2, 3))
        self.assertEqual(self.megaflops(event("solve", 50, exact, rough, mflops=1), ranks=4),
                         {"solve": 20, "solve/axpy": 4, "solve/dot": 16})

    def test_the_flops_of_other_are_cut_with_its_time(self):
        self.assertEqual(self.megaflops(event("a", 50, event("self", 40), event("other", 30, mflops=1)), ranks=2),
                         {"a/other": 2})

    def test_no_self_amount_is_negative(self):
        children = event("axpy", 20, mflops=1.03), event("dot", 30, mflops=1.03)  # PETSc's means hide up to 5%
        self.assertEqual(self.megaflops(event("solve", 50, *children, mflops=1), ranks=2),
                         {"solve": 10, "solve/axpy": 4, "solve/dot": 6})

    def root(self, summary, ranks):
        text = report(event("dot", 50, nreductsps=10), after=f"<globalperformance>{summary}</globalperformance>",
                      ranks=ranks)
        self.nestlog("convert", self.write("petsc.xml", text), "-o", "run.xml")
        return self.csv_of("run.xml")[""]

    def test_the_stated_reductions_fix_the_total_or_bound_the_estimate(self):
        for most, ratio, ranks, total in (60, 1, 4, 240), (60, 2, 2, 90), (60, 2, 4, 200), (120, 2, 4, 300):
            summary = f"<reductions><max>{most}</max><ratio>{ratio}</ratio></reductions>"
            self.assertEqual(self.root(summary, ranks)["mpi/reductions"], str(total))

    def test_the_stated_longest_rank_is_kept_and_the_shortest_is_not_made_up(self):
        summary = "<time><max>10</max><maxrank>2</maxrank><ratio>1.25</ratio><average>9</average></time>"
        self.assert_row(self.root(summary, 4), time_mean_ns=seconds(9), time_max_ns=seconds(10), time_max_rank=2,
                        time_min_ns=seconds(8), time_min_rank="")
        self.assertEqual(table(self.nestlog("show", "run.xml"), "path")[1][:3], ["  dot", "5.00 s", "50.0%"])

    def test_a_run_with_no_events(self):
        self.assertEqual(list(self.csv_of(self.write("petsc.xml", report()))), [""])

    def test_a_name_that_petsc_did_not_escape(self):
        message = self.refusal("show", self.write("petsc.xml", report(event("main.<locals>.f", "1."))))
        self.assertRegex(message, r"^petsc\.xml:7: malformed XML: .*locals.*read its folded file instead")

    def test_it_is_found_in_a_jobs_output(self):
        before = "  0 KSP Residual norm 1.4e+01\r\nshift -1\nmesh 1,5\nconverged\n"
        expected = self.nestlog("convert", self.write("petsc.xml", NEW_LAYOUT), "-o", "xml:-")
        for text in before + NEW_LAYOUT, before + NEW_LAYOUT + "\n<done> & well\n" * 9000, NEW_LAYOUT + "done", \
                "<<< job >>>\nworking... " + NEW_LAYOUT:
            self.assertEqual(self.nestlog("convert", self.write("job.out", text), "-o", "xml:-"), expected)
        for gap in "\n", "step\n" * 30000:
            self.assertRegex(self.refusal("show", self.write("job.out", before + NEW_LAYOUT + gap + NEW_LAYOUT)),
                             r"^job\.out:\d+: a second report follows this one")

    def test_its_flat_logs_are_named_with_the_cure(self):
        for name, text in {"table": "---- PETSc Performance Summary: ----\n\nTime (sec): 5.4e-03 1.001 5.4e-03\n",
                           "ascii_csv": "Stage Name,Event Name,Rank,Count,Time,FLOP,\nMain Stage,summary,0,1,0.5,7.\n",
                           "ascii_info_detail": "size = 2\nLocalTimes = {}\n"}.items():
            for before in "", "Residual norm 4.3e-05\n" * 9:
                self.assertEqual(self.refusal("show", self.write("job.out", before + text)),
                                 f"job.out: this is PETSc's -log_view {name}, which has no nesting; run the program "
                                 "under nestlog run, or with -log_view :FILE:ascii_xml")

    def test_a_decimal_comma(self):
        self.assertEqual(self.refusal("show", self.write("petsc.xml", report(event("a", "1,5")))),
                         'petsc.xml:8: <value> holds "1,5", which is not a number like 1234.5')


class Folded(CommandCase):
    def times(self, text, *options):
        return {path: int(row["time_mean_ns"])
                for path, row in self.csv_of(self.write("a.folded", text), *options).items()}

    def test_lines_of_one_stack_add_up(self):
        self.assertEqual(self.times(STACKS + "main 0.5\n"),
                         {"": 1000500, "main": 1000500, "main/solve": 800000, "main/solve/level 2": 500000})

    def test_calls_and_ranks_are_unknown(self):
        self.assert_row(self.csv_of(self.write("a.folded", STACKS))["main"], calls="", ranks="", time_max_ns="",
                        kind="")

    def test_unit(self):
        for unit, ns in ("10ms", 10**7), ("NS", 1), ("0.5 s", 5 * 10**8):
            self.assertEqual(self.times("a 1\n", "--unit", unit)["a"], ns)

    def test_our_root_is_not_doubled(self):
        self.assertEqual(self.times("Main Stage 1\nMain Stage;a 2\nMain Stage;b -1\n"), {"": 3000, "a": 2000, "b": 0})

    def test_a_stack_that_starts_like_xml(self):
        self.assertEqual(self.times("<module>;f 2\n"), {"": 2000, "<module>": 2000, "<module>/f": 2000})

    def test_two_weights_are_a_comparison(self):
        rows = self.csv_of(self.write("a.folded", "a;b 10 20\na;c 1e-05 5\na;d 3 0\n"))
        self.assertEqual({path: (row["old_time_mean_ns"], row["new_time_mean_ns"]) for path, row in rows.items()},
                         {"": ("13000", "25000"), "a": ("13000", "25000"), "a/b": ("10000", "20000"),
                          "a/c": ("0", "5000"), "a/d": ("3000", "")})
        for verb in ["show", "--flat"], ["merge", "-o", "out.xml"]:
            self.assertIn("so this is a comparison of two runs", self.refusal(*verb, "a.folded"))

    def test_an_option_settles_whether_a_number_is_part_of_a_name(self):
        levels = "solve;level 1 500\nsolve;level 2 300\n"
        self.assertEqual(self.refusal("show", self.write("a.folded", levels)),
                         "a.folded: every line ends in two numbers; add --weights 1 if the first is part of a name, "
                         "or --weights 2 if this compares two runs")
        self.assertEqual(self.times(levels, "--weights", 1)[""], 800000)
        self.assert_row(self.csv_of("a.folded", "--weights", 2)["solve/level"], old_time_mean_ns=3000,
                        new_time_mean_ns=800000)
        self.assertEqual(self.refusal("show", self.write("a.folded", STACKS), "--weights", 2),
                         "a.folded:1: this line does not end in two weights")

    def converted(self, text, *options):
        result = self.run_here(NESTLOG, "convert", self.write("a.folded", text), "-o", "folded:-", *options)
        return result.stdout.replace("Main Stage;", ""), said(result)

    def test_a_stray_line_is_skipped_and_named(self):
        self.assertEqual(self.converted("a;b 10\r\n\r\nprofiler detached\r\na;c 5\r\n"),
                         ("a;b 10\na;c 5\n", ["a.folded: skipped line 3, which has no weight"]))

    def test_two_numbers_that_are_taken_for_a_name_and_a_weight_get_a_note(self):
        self.assertEqual(self.converted("a;b 10 20\n"), ("a;b_10 20\n", [
            "a.folded: every line ends in two numbers; if it compares two runs, add --weights 2"]))

    def test_fractions_get_a_hint_at_the_unit(self):
        hint = "a.folded: its weights are fractions, taken as microseconds; if they are seconds, add --unit s"
        self.assertEqual(self.converted("a 0.25\nb 0.125\n"), ("", [hint]))
        self.assertEqual(self.converted("a 0.25\nb 0.125\n", "--unit", "s"), ("a 250000\nb 125000\n", []))


class Compressed(CommandCase):
    def test_what_is_written_is_the_plain_file_compressed(self):
        self.record(every_feature(), 3, "run.xml,run.xml.gz,run.folded,run.FOLDED.GZ")
        for plain, compressed in ("run.xml", "run.xml.gz"), ("run.folded", "run.FOLDED.GZ"):
            self.assertEqual(gzip.decompress((self.folder / compressed).read_bytes()).decode(), self.read(plain))
            self.assertEqual(self.nestlog("show", compressed), self.nestlog("show", plain))

    def test_the_content_tells_and_joined_files_are_read_whole(self):
        self.assertEqual(self.nestlog("convert", "-", "-o", "folded:-", stdin=gzip.compress(b"a 1\n") * 2),
                         "Main Stage;a 2\n")

    def test_damage_is_not_passed_off_as_the_end(self):
        whole = gzip.compress("".join(f"f{i} 1\n" for i in range(50000)).encode())
        for content in whole[:len(whole) // 2], whole[:-1], whole[:-5] + b"\xff" * 5:
            self.assertEqual(self.refusal("show", self.write("a.gz", content)),
                             "cannot read a.gz: its compressed data is damaged or cut short")


class AsUsersSaveThem(CommandCase):
    def assert_all_read_alike(self, clean, *more):
        expected = self.nestlog("convert", self.write("clean", clean), "-o", "xml:-")
        for number, text in enumerate(["\ufeff" + clean, clean.replace("\n", "\r\n"), clean.replace("\n", "\r"),
                                       "\n \n" + clean.replace("\n", "\n\n"), clean.rstrip("\n"), *more]):
            self.assertNotEqual(text, clean)
            self.assertEqual(self.nestlog("convert", self.write("saved", text), "-o", "xml:-"), expected, number)

    def reindented(self, name):
        return self.run_here("xmllint", "--format", name, env={"XMLLINT_INDENT": "\t\t"}).stdout

    def test_ours(self):
        self.record(every_feature(), 3)
        clean = self.read("run.xml")
        self.assert_all_read_alike(clean, self.reindented("run.xml"),
                                   clean.replace("<nodes ", '<later><node depth="9"/></later><nodes later="1" '),
                                   clean.replace('<nestlog version="1.2"', '<nestlog version="1.7"'))

    def test_petscs(self):
        self.assert_all_read_alike(NEW_LAYOUT, self.reindented(self.write("petsc.xml", NEW_LAYOUT)),
                                   NEW_LAYOUT.replace("<name>", "<name>\n   ").replace("</value>", "\n</value>"))

    def test_folded(self):
        self.assert_all_read_alike(STACKS, STACKS.replace("00\n", "00.0\n"), STACKS.replace("00\n", "e2  \n"),
                                   STACKS.replace(" 300", "\t300"), "# from perf\n" + STACKS)


class LaterVersion(CommandCase):
    def warnings(self, old, new):
        self.record(solver(), 2)
        self.write("later.xml", self.read("run.xml").replace('version="1.1"', 'version="1.9"').replace(old, new))
        self.nestlog("convert", "later.xml", "-o", "again.xml")
        self.assert_valid("again.xml")
        text = self.nestlog("show", "again.xml", env={"COLUMNS": "1000"})
        return re.findall(r"^the nestlog that read this profile does not know (.*) \(once, ranks 0-1\); a newer", text,
                          re.MULTILINE)

    def test_a_path_of_an_unknown_kind_stays_apart_from_the_event_of_its_name(self):
        self.assertEqual(self.warnings('name="sweep" hash', 'name="halo" kind="task" hash'),
                         ['kind="task", and shows such a path as an event, with the kind after its name'])
        times = {path: int(row["time_mean_ns"]) for path, row in self.csv_of("later.xml").items()}
        self.assertEqual((times["solve/halo"], times["solve/halo [task]"]), (seconds(2), seconds(5)))

    def test_a_metric_that_combines_in_an_unknown_way_is_not_summed(self):
        self.assertEqual(self.warnings('combine="sum"', 'combine="mean"'),
                         ['combine="mean", and shows the largest amount of any rank for such a metric'])
        self.assert_row(self.csv_of("later.xml")[""], flops=2000)

    def test_other_unknown_words_are_named(self):
        self.assertEqual(self.warnings('kind="host"', 'kind="overheated"'),
                         ['kind="overheated", and left out a fact or a warning of that kind'])
        self.assertEqual(self.warnings('name="sweep" hash', 'name="sweep" unknown="self" hash'),
                         ['unknown="self", and may show as zero what the file says is unknown'])


class OtherProfilers(CommandCase):
    PERF = "solver  7083  8216.217342:     250000 cycles: \n\t    55d0c2a5 sweep+0x65 (/home/me/solver)\n\n"
    VALUE_TYPE = b"\x04\x08\x01\x10\x02"
    CALLGRIND = ("version: 1\ncreator: callgrind-3.19.0\ncmd: sh -c true; sleep 1\nevents: Ir\n\nfl=(1) a.c\n"
                 "fn=(1) main\n" + "+1 20\n" * 20)
    FILES = [
        (b"PERFILE2h\0\0\0", "perf's recording", "perf script -i FILE | stackcollapse-perf.pl"),
        (PERF, "the output of perf script", "stackcollapse-perf.pl FILE"),
        ("# ========\n# nrcpus online : 2\n" + PERF, "the output of perf script", "stackcollapse-perf.pl FILE"),
        ("   solver 7083 8216.217342: 250000 cycles:  ffffffff8172c2a5 schedule+0x65 ([kernel.kallsyms])\n",
         "the output of perf script", "stackcollapse-perf.pl FILE"),
        (gzip.compress(b"\n" + VALUE_TYPE + b"2\0"), "a profile of pprof", "pprof -raw FILE | stackcollapse-go.pl"),
        (gzip.compress(b"H" + b"\x80" * 8 + b"\x17\n" + VALUE_TYPE), "a profile of pprof", "stackcollapse-go.pl"),
        (gzip.compress(b"Z" + VALUE_TYPE), "a profile of pprof", "stackcollapse-go.pl"),
        (struct.pack("<5Q", 0, 3, 0, 10000, 0), "a CPU profile of gperftools", "pprof --collapsed PROGRAM FILE"),
        (b"gmon\1\0\0\0", "a profile of gprof", "there is no way"),
        ("Flat profile:\n\nEach sample counts as 0.01 seconds.\n", "a profile of gprof", "there is no way"),
        ("\t\t\tCall graph\n\n\ngranularity: each sample hit covers 2 byte(s)\n", "a profile of gprof", "no way"),
        (CALLGRIND, "a profile of callgrind", "there is no way"),
        ("# callgrind format\n" + CALLGRIND, "a profile of callgrind", "there is no way"),
        ('{\n "traceEvents": [\n  {\n   "name": "a;b",\n   "dur": 5\n  }\n ]\n}', "a Chrome trace",
         "stackcollapse-chrome-tracing.py FILE"),
        ('[{"name": "a", "ph": "X", "ts": 0, "dur": 5}]', "the events of a Chrome trace", '{"traceEvents": and }'),
        ("__rec=node,id=12,attr=10,data=64,parent=3\n", "a profile of Caliper", "from_caliperreader(FILE)"),
        ('1 templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls #\n"main" 1 0 9 9 0 GROUP="A"\n'
         '0 aggregates\n4 userevents\n' + '"size; bytes" 2 8 8 8 128\n' + '"size" 2 8 8 8 128\n' * 3,
         "a profile of TAU", "from_tau(FOLDER)")]

    def test_each_is_named_with_the_way_to_folded_stacks(self):
        for content, name, way in self.FILES:
            self.assertRegex(self.refusal("show", self.write("other", content)),
                             f"^other: this is {name}; .*{re.escape(way)}", content)

    def test_our_own_speedscope_is_named(self):
        self.nestlog("convert", self.write("stacks", "a;b 1\n"), "-o", "speedscope:other")
        self.assertEqual(self.refusal("show", "other"), "other: this is speedscope's JSON; speedscope exports no "
                         "folded stacks, so ask the profiler that wrote it for those")

    def test_stacks_that_start_like_one_are_read(self):
        for stacks in ("PERFILE2 3\n", "__rec=node 3\n", "# callgrind format\nmain 3\n", '{"traceEvents" 3\n',
                       "1 templated_functions;a 3\n", "Flat profile:\nmain;a 3\n"):
            self.run_here(NESTLOG, "convert", self.write("stacks", stacks), "-o", "run.csv")
            self.assert_row(self.paths()[""], time_mean_ns=3000)


class BadInput(CommandCase):
    def assert_refused(self, cases):
        for content, message in cases:
            self.assertEqual(self.refusal("convert", self.write("bad", content), "-o", "-,out.xml"), f"bad{message}")

    def test_the_wrong_kind(self):
        self.assert_refused([
            (" \n", ": it is empty"),
            (gzip.compress(gzip.compress(b"a 1\n")), ": it is compressed, twice; try: gzip -dc FILE | nestlog show -"),
            (STACKS.encode("utf-16"), ": it is in UTF-16; save it as UTF-8"),
            (b"\x7fELF\0\0", ":1: this is neither XML nor folded stacks: it holds binary data"),
            ("path,hash\n", ":1: this is neither XML nor folded stacks: the line does not end in a weight"),
            ("\n<svg>\n</svg>", ":2: this is not a profile of nestlog or PETSc: it starts with <svg>"),
            ("<root>\n</root>", ":2: this is not PETSc's nested log: it has no <timertree> with a <totaltime>")])
        self.assertEqual(self.refusal("show", "."),
                         ". holds no spool files; a job that ends well removes its own")

    def test_bytes_that_are_not_of_the_declared_encoding(self):
        for encoding in b"UTF-8", b"SHIFT_JIS":
            document = NEW_LAYOUT.encode().replace(b"UTF-8", encoding).replace(b"MatMult", b"\xff")
            self.assertRegex(self.refusal("show", self.write("bad", document)), r"^bad:\d+: malformed XML: ")

    def test_bad_stacks(self):
        self.assert_refused([
            ("a 1\r\n\r\nsome\r\nwords\r\n",
             ":3: this is neither XML nor folded stacks: this line and others do not end in a weight"),
            ("a 1\nb 1,5\n", ':2: the weight "1,5" has a comma; write it like 1234.5'),
            ("0 norm 1.5\n1 norm 0.2\nSegmentation fault\n",
             ":3: this is neither XML nor folded stacks: the line does not end in a weight"),
            ("a -1\n", ":1: the weight -1 is negative"),
            ("a 1e30\n", ":1: the weights add up to more than 290 years; say what they are with --unit")])

    def test_a_profile_cut_anywhere(self):
        self.record(solver(), 2, "run.xml,petsc-xml:petsc.xml")
        for whole in self.read("run.xml").rstrip(), self.read("petsc.xml").rstrip():
            for length in [*range(60, 4000, 97), len(whole) - 1]:
                if length < len(whole):
                    self.assertRegex(self.refusal("show", self.write("cut", whole[:length])),
                                     r"^cut:\d+: the file is cut short$", length)

    def test_a_profile_that_was_changed(self):
        self.record(solver(), 2)
        whole = self.read("run.xml")

        def line_of(text):
            return whole[:whole.index(text)].count("\n") + 1

        self.assert_refused([
            (whole.replace('<nestlog version="1.2"', '<nestlog version="2.0"'),
             ":3: its format is version 2.0, and this nestlog reads 1.x; use a newer nestlog"),
            (whole.replace('depth="2"', 'depth="3"', 1),
             ":%d: a node at depth 3 cannot come here" % line_of('depth="2"')),
            (whole.replace('name="sweep" hash', 'name="halo" hash'),
             ":%d: the same path comes twice" % line_of('name="sweep" hash')),
            (whole.replace('count="6"', 'count="7"'),
             f":{line_of('</nodes>')}: <nodes> announces 7 nodes, and holds 6"),
            (re.sub(' self="2', ' self="3', whole, count=1),
             f":{line_of('</nodes>')}: the self times of the nodes do not add up to the time of the root")])

    def test_entities_are_never_read(self):
        self.write("secret", "7")
        document = NEW_LAYOUT.replace("<root>", '<!DOCTYPE root [<!ENTITY x SYSTEM "secret">]><root>')
        self.assert_refused([(document.replace("KSPSolve", "&x;"),
                              ":3: this is not a profile of nestlog or PETSc: it has <!DOCTYPE root>")])

    def test_limits(self):
        self.assertEqual(len(self.nestlog("convert", self.write("deep", "f;" * 16383 + "f 1"), "-o", "folded:-")),
                         32781)
        self.assertEqual(len(self.csv_of(self.write("long", "f" * 65536 + " 1"))), 2)
        self.assert_refused([
            ("f;" * 16384 + "f 1", ":1: a path is deeper than the limit of 16384 levels"),
            ("f" * 65537 + " 1", ":1: a name is longer than the limit of 64 KiB"),
            ("f" * (65 << 20), ":1: a line is longer than the limit of 64 MiB"),
            ("<root>" + "<a>" * 400000, ":1: it is deeper than the limit of 16384 levels"),
            ('<nestlog version="1.0"><run ranks="0" threshold="0"/><nodes count="160000000">',
             ":1: it has more paths than the limit of 16000000")])
        with open(self.folder / "huge", "wb") as sparse:
            sparse.truncate(320 << 30)
        self.assertEqual(self.refusal("show", "huge"), "huge: it is larger than the limit of 32 GiB")

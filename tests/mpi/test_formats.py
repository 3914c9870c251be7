"""Each format is fed to its real reader."""
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

from support.harness import FLAMEGRAPH, SECOND, Case, Script, alone, parse_csv, parse_folded, started

AWKWARD = ["main.<locals>.f", "R&D", "]]>", "</script>", 'a"b', "%s%n", "größe", "two\nlines", "a,b", "a/b\\c", " pad ",
           "tab\tstop"]
NOT_TEXT = [b"caf\xe9", b"bell\x07", b"\xed\xa0\x80"]
EVERY_FORMAT = "run.xml,run.html,run.folded,run.txt,run.csv,ranks-csv:ranks.csv"


def one_after_another(names):
    """The first takes a second, the next two, and so on."""
    script, now = alone(), 0
    for seconds, name in enumerate(names, 1):
        script.call(name, now, now + seconds * SECOND)
        now += seconds * SECOND
    return script


def recursion(depth, self_ns):
    script = alone()
    for level in range(depth):
        script.at(level * self_ns).begin("cycle")
    script.at(depth * self_ns)
    for level in range(depth):
        script.end("cycle")
    return script.finalize()


class Xml(Case):
    def test_awkward_names_come_back_the_same(self):
        self.play(one_after_another(AWKWARD).finalize())
        self.assert_valid()
        self.assertEqual({node.get("name") for node in self.xml().findall("nodes/node[@depth='1']")}, set(AWKWARD))

    def test_a_name_that_xml_cannot_hold_is_kept_in_hex(self):
        self.play(one_after_another(NOT_TEXT).finalize())
        self.assert_valid()
        nodes = self.xml().findall("nodes/node[@depth='1']")
        self.assertEqual({bytes.fromhex(node.get("name-hex")) for node in nodes}, set(NOT_TEXT))

    def test_every_other_text_may_be_awkward_too(self):
        script = alone()
        for text in AWKWARD + NOT_TEXT:
            script.metadata(text, text).add(text, 1, text).iteration().begin(text, text).end(text).end(text)
        self.play(script.finalize(), outputs=EVERY_FORMAT)
        self.assert_valid()
        self.assertEqual({len(row) for row in parse_csv(self.read("run.csv"))}, {27 + 1 + len(AWKWARD + NOT_TEXT)})

    def test_recursion_2000_deep_is_well_formed(self):
        self.play(recursion(2000, 1000), outputs=EVERY_FORMAT, NESTLOG_THRESHOLD="0")
        self.assert_valid()
        self.assertEqual([int(node.get("depth")) for node in self.xml().findall("nodes/node")], list(range(1025)))
        self.assertEqual(sum(parse_folded(self.read("run.folded")).values()), 2000)

    def test_the_longest_name_is_whole(self):
        self.play(one_after_another(["&" * 65536]).finalize(), outputs=EVERY_FORMAT)
        self.assert_valid()
        self.assertEqual(self.xml().find("nodes/node[@depth='1']").get("name"), "&" * 65536)


class FlameGraph(Case):
    def boxes(self, script, ranks=None):
        """(name, microseconds) of each that flamegraph.pl draws, without its own outermost."""
        if not Path(FLAMEGRAPH).exists():
            self.skipTest("flamegraph.pl is not installed")
        self.play(script, ranks, "run.folded")
        result = self.run_here("perl", FLAMEGRAPH, "--minwidth", 0, "--countname", "us", "run.folded")
        self.assertEqual(result.stderr, "")
        titles = ElementTree.fromstring(result.stdout.encode()).iter("{http://www.w3.org/2000/svg}title")
        found = [re.fullmatch(r"(.*) \(([\d,]+) us, [\d.]+%\)", title.text).groups() for title in titles]
        return sorted((name, int(width.replace(",", ""))) for name, width in found if name != "all")

    def assert_distinct_frames(self, names):
        boxes = dict(self.boxes(one_after_another(names).finalize()))
        del boxes["Main Stage"]
        self.assertEqual(sorted(boxes.values()), [10**6 * (i + 1) for i in range(len(names))])

    def test_the_boxes_are_the_means_over_ranks(self):
        script = started().begin("solve")
        script.on(1).call("halo", 0, 3 * SECOND)
        self.assertEqual(self.boxes(script.at(6 * SECOND).end("solve").at(7 * SECOND).mpi_finalize(), 3),
                         [("Main Stage", 7000000), ("halo", 1000000), ("solve", 6000000)])

    def test_awkward_names_are_distinct_frames(self):
        self.assert_distinct_frames(AWKWARD + NOT_TEXT)

    def test_names_that_end_in_a_number_are_distinct_frames(self):
        self.assert_distinct_frames(["level 2", "level 3", "level_2"])

    def test_an_event_and_a_stage_of_one_name_are_distinct_frames(self):
        self.assert_distinct_frames(["solve", "[solve]", "self", "other"])

    def test_a_semicolon_makes_no_child(self):
        script = alone().call("a;b", 0, 5000).begin("a").call("b", 5000, 7000).end("a").finalize()
        self.assertEqual(self.boxes(script), [("Main Stage", 7), ("a", 2), ("a:b", 5), ("b", 2)])

    def test_rounding_loses_nothing_of_the_whole(self):
        script = alone()
        for i in range(1000):
            script.call(f"e{i}", 400 * i, 400 * (i + 1))
        self.assertIn(("Main Stage", 400), self.boxes(script.finalize()))


class Csv(Case):
    def test_the_columns_are_those_promised(self):
        self.play(alone().add("io/written", 1).finalize(), outputs=EVERY_FORMAT)
        activities = "mpi_ns,io_ns,thread_wait_ns,blocked_ns,no_core_ns"
        self.assertEqual(self.read("run.csv").splitlines()[0],
                         "path,hash,parent_hash,kind,ranks,threads,calls,time_mean_ns,time_min_ns,time_min_rank,"
                         "time_max_ns,time_max_rank,time_stddev_ns,self_mean_ns,thread_time_mean_ns,call_min_ns,"
                         "call_max_ns,iterations,iterations_max,flops,io/written,wait_caused_ns,"
                         f"{activities},name,depth")
        self.assertEqual(self.read("ranks.csv").splitlines()[0],
                         "path,hash,rank,thread,calls,time_ns,self_ns,flops,io/written,wait_caused_ns,host,"
                         f"{activities},name,depth")

    def test_awkward_names_come_back_with_slashes_escaped(self):
        self.play(one_after_another(AWKWARD).finalize())
        escaped = {"two\nlines": r"two\x0alines", "tab\tstop": r"tab\x09stop", "a/b\\c": r"a\/b\\c",
                   "</script>": r"<\/script>"}
        self.assertEqual(set(self.paths()), {"", *(escaped.get(name, name) for name in AWKWARD)})

    def test_what_would_break_or_turn_a_line_is_escaped(self):
        name, escaped = "a\tb\rc\u202ed", r"a\x09b\x0dc\xe2\x80\xaed"
        self.play(one_after_another([name]).add(name, 1).finalize(), outputs=EVERY_FORMAT + ",petsc-xml:run.petsc")
        for file in "run.csv", "ranks.csv":
            row = parse_csv(self.read(file))[1]
            self.assertEqual((row["path"], row[escaped]), (f"Main Stage/{escaped}", "0"))
        self.assertEqual(list(parse_folded(self.read("run.folded"))), [r"Main Stage;a b c\xe2\x80\xaed"])
        self.assertEqual(self.xml("run.petsc").find(".//event/name").text, escaped)

    def test_a_formula_is_guarded_behind_blanks_too(self):
        self.play(alone().add(" =d", 1).add("=e", 1).add(" f", 1).finalize())
        self.assertEqual(self.read("run.csv").splitlines()[0].split(",")[-12:-8], ["' =d", " f", "'=e", "flops"])

    def test_an_event_and_a_stage_of_one_name_differ_in_path_kind_and_hash(self):
        self.play(one_after_another(["solve", "[solve]"]).finalize())
        event, stage = parse_csv(self.read("run.csv"))[1:]
        self.assertEqual((event["kind"], stage["kind"]), ("event", "stage"))
        self.assertEqual((event["path"], stage["path"]), ("Main Stage/solve", "Main Stage/\\[solve]"))
        self.assertNotEqual(event["hash"], stage["hash"])

    def test_hashes_never_change(self):
        self.play(alone().begin("[output]").call("check", 0, 1).end("[output]").finalize())
        self.assertEqual([row["hash"] for row in self.paths().values()],
                         ["98f1c18487c70dcb", "9d6b390574d0765f", "0ee34d3d7ff328fa"])

    def test_each_level_of_a_recursion_has_its_row(self):
        self.play(recursion(3, SECOND))
        self.assertEqual(self.column("time_mean_ns"),
                         {"": 3 * SECOND, "cycle": 3 * SECOND, "cycle/cycle": 2 * SECOND, "cycle/cycle/cycle": SECOND})


class Text(Case):
    def rows(self, script, ranks=None, **settings):
        self.text = self.play(script, ranks, "-", **settings).stdout
        return [" ".join(line.split()) for line in self.text.splitlines()]

    def test_a_row_has_readable_units_and_names_the_slowest_rank(self):
        script = started()
        for rank, milliseconds in enumerate([100, 400, 100]):
            script.on(rank).call("solve", 0, milliseconds * 10**6)
        self.assertIn("solve 200 ms 20.0% 200 ms 1 100 ms 400 ms 1", self.rows(script.at(SECOND).mpi_finalize(), 3))

    def test_hidden_paths_are_not_confused_with_an_event_called_other(self):
        rows = self.rows(alone().call("other", 0, SECOND).call("tiny", SECOND, SECOND + 1000).finalize())
        self.assertIn("other 1.00 s 100.0% 1.00 s 1", rows)
        self.assertIn("(other) 1.00 us 0.0% 1.00 us 1", rows)

    def test_it_fits_the_terminal_whatever_the_names(self):
        self.rows(one_after_another(AWKWARD + NOT_TEXT + ["long " * 100, "\x1b[2J"]).finalize(), COLUMNS="72")
        self.assertLessEqual(max(map(len, self.text.splitlines())), 72)
        self.assertTrue(self.text.replace("\n", "").isprintable())

    def test_a_loop_shows_its_routes(self):
        script = alone().begin("steps")
        for step in range(100):
            script.iteration().call("assemble", 3 * step, 3 * step + 1).call("solve", 3 * step + 1, 3 * step + 2)
            if step % 40 == 0:
                script.call("write", 3 * step + 2, 3 * step + 3)
        self.assertIn("97% assemble + solve, 3% assemble + solve + write", self.rows(script.end("steps").finalize()))

    def test_a_rate_is_the_sum_over_ranks_by_the_slowest_ranks_time(self):
        script = started().add("flops", 4e9)
        script.on(0).at(SECOND)
        script.on(1).at(4 * SECOND)
        self.rows(script.mpi_finalize(), 2)
        self.assertRegex(self.text, r"8\.00 Gflop +2\.00 Gflop/s")

    def test_only_metrics_that_hold_something_are_shown(self):
        self.rows(alone().add("used/inner", 1).add("idle/inner", 0).at(1).finalize())
        self.assertEqual(re.findall("used|idle|flop", self.text), ["used"])


class Locale(Case):
    def test_a_decimal_comma_changes_no_byte_and_is_left_in_force(self):
        made = shutil.which("localedef") and self.run_here(
            "localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "de_DE", status=None).returncode == 0
        if not made:
            self.skipTest("localedef cannot make a German locale")
        script = Script().locale("de_DE").init("null").begin("work").add("cells", 1234.5).at(1234567).end("work")
        script.view("null", EVERY_FORMAT.replace("run", "comma")).print_half()
        script.locale("C").view("null", EVERY_FORMAT.replace("run", "point"))
        result = self.play(script, outputs="none", LOCPATH=str(self.folder), NESTLOG_THRESHOLD="0.5")
        self.assertEqual(result.stdout, "0,5\n")
        self.assertEqual(self.xml("comma.xml").find("run").get("threshold"), "0.5")
        for extension in "xml", "html", "folded", "txt", "csv":
            self.assertEqual(self.read_steady(f"comma.{extension}"), self.read_steady(f"point.{extension}"))


class FloatingPoint(Case):
    """Fortran programs are often built to trap."""

    def report(self, script):
        script.begin("loop").iteration().add("huge", 2**660).call("instant", 0, 0)
        script.on(1).add("huge", 2**660).add("third", 1).at(SECOND // 3)
        script.on(1, thread=1).begin("worker").add("huge", 2**660).end("worker")
        self.play(script.end("loop").view("world", "view.txt").mpi_finalize(), 3, EVERY_FORMAT)
        return [self.read(name) for name in ("run.csv", "ranks.csv", "run.folded")]

    def test_traps_do_not_go_off_and_rounding_changes_no_byte(self):
        self.assertEqual(self.report(started().trap().round_up()), self.report(started()))

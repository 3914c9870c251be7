import json
from pathlib import Path
from xml.etree import ElementTree

from command.cases import CommandCase, every_feature, seconds, solver
from support.harness import alone, parse_folded, started

FORMATS = ["xml", "html", "folded", "text", "csv", "ranks-csv", "steps-csv", "messages-csv", "sizes-csv",
           "files-csv", "memory-csv", "lines-csv", "facts-csv", "findings-csv", "activities-csv", "petsc-xml",
           "dot", "speedscope", "hatchet"]


class RoundTrip(CommandCase):
    def test_every_format_equals_the_librarys(self):
        self.play(every_feature(), 3, ",".join(f"{name}:library.{name}" for name in FORMATS))
        for source in "library.xml", "library.html":
            self.nestlog("convert", source, *(f"-o{name}:command.{name}" for name in FORMATS))
            for name in FORMATS:
                self.assertEqual(self.read(f"command.{name}"), self.read(f"library.{name}"), name)

    def test_a_selection_is_a_profile_too(self):
        self.record(every_feature(), 3)
        for options in ["--subtree", "steps"], ["--depth", 1], ["--filter", "kernel"], ["--rank", 2]:
            self.nestlog("convert", "run.xml", "-o", "part.xml", *options)
            self.assert_valid("part.xml")
            self.assertEqual(self.nestlog("convert", "part.xml", "-o", "xml:-"), self.read("part.xml"))


class Stacks(CommandCase):
    def setUp(self):
        super().setUp()
        self.record(solver(), 2)

    def stacks(self, *options):
        stacks = parse_folded(self.nestlog("convert", "run.xml", "-o", "folded:-", *options))
        return {stack.removeprefix("Main Stage"): weight for stack, weight in stacks.items()}

    def test_mean_sum_and_one_rank(self):
        self.assertEqual([self.stacks(*options)[";solve;sweep"] for options in ([], ["--sum"], ["--rank", 1])],
                         [5000000, 10000000, 6000000])

    def test_weighed_by_a_counter(self):
        self.assertEqual(self.stacks("--metric", "flops", "--sum"), {";solve;sweep": 3000})

    def test_hidden_time_goes_to_the_parent(self):
        self.assertEqual(self.stacks("--depth", 1), {";setup": 2000000, ";solve": 7000000, "": 1000000})

    def test_a_gauge_cannot_weigh_them(self):
        self.assertEqual(self.refusal("convert", "run.xml", "--metric", "peak", "-o", "a.csv,a.folded"),
                         "peak is a gauge, which does not add up, so it cannot weigh the stacks of a.folded")


class Outputs(CommandCase):
    def test_one_that_cannot_be_written_stops_all(self):
        self.write("a.folded", "a 1\n")
        for outputs, message in {
            "a.csv,gone/a.xml": "cannot write gone/a.xml: No such file or directory",
            "a.csv,a.pdf": 'cannot tell the format of "a.pdf": write FORMAT:PATH, with one of ' + ", ".join(FORMATS),
            "a.csv,./a.folded": "./a.folded is an input; write to another file",
        }.items():
            self.assertEqual(self.refusal("convert", "a.folded", "-o", outputs), message)
        self.assertEqual(self.refusal("convert", "a.folded"), "say what to write, as in -o run.html")

    def test_bad_input_leaves_an_old_output_alone(self):
        self.write("a.csv", "old")
        self.refusal("convert", self.write("a.folded", "a 1\nb -1\n"), "-o", "a.csv")
        self.assertEqual(self.read("a.csv"), "old")


class Dot(CommandCase):
    def graph(self, threshold=0):
        self.nestlog("convert", "run.xml", "-o", "run.dot", "--threshold", threshold)
        graph = json.loads(self.run_here("dot", "-Tjson", "run.dot").stdout)
        lines = [[step["text"].strip() for step in item["_ldraw_"] if "text" in step]
                 for item in graph["objects"] + graph["edges"]]
        names = [label[0] for label in lines[:len(graph["objects"])]]
        return names, {(names[edge["tail"]], names[edge["head"]]): label
                       for edge, label in zip(graph["edges"], lines[len(names):])}

    def test_edges_carry_time_and_calls(self):
        self.record(solver(), 2)
        self.assertEqual(self.graph()[1], {
            ("Main Stage", "setup"): ["2.00 s", "1 call"], ("Main Stage", "solve"): ["7.00 s", "1 call"],
            ("setup", "halo"): ["500 ms", "1 call"], ("solve", "halo"): ["2.00 s", "1 call"],
            ("solve", "sweep"): ["5.00 s", "1 call"]})

    def test_the_threshold_leaves_figures_whole(self):
        script = alone().begin("a").call("halo", 0, seconds(4)).end("a")
        for step, parent in enumerate("bc"):
            script.begin(parent).begin("a").call("halo", seconds(4 + step), seconds(5 + step)).end("a").end(parent)
        self.record(script.at(seconds(10)).finalize())
        self.assertEqual(self.graph(threshold=20)[1],
                         {("Main Stage", "a"): ["4.00 s", "1 call"], ("a", "halo"): ["6.00 s", "3 calls"]})
        self.assertIn(r'"halo\n6.00 s (60.0%)\nself 6.00 s"', self.read("run.dot"))

    def test_names_stay_text(self):
        names = ['a"b', "\\N", "R&amp;D", "<b>", "größe"]
        script = alone()
        for name in names:
            script.call(name, 0, 0)
        self.record(script.finalize())
        self.assertEqual(set(self.graph()[0]), {*names, "Main Stage"})


class PetscXml(CommandCase):
    def tool(self, pattern):
        path = next(Path("/usr/share/petsc").glob(f"*/{pattern}"), None)
        return path or self.skipTest("PETSc's tools are not installed")

    def page(self):
        return self.run_here("xsltproc", self.tool("share/petsc/xml/performance_xml2html.xsl"), "petsc.xml").stdout

    def stacks(self):
        # Debian's script, so Debian's Python, which has lxml.
        self.run_here("/usr/bin/python3", self.tool("lib/petsc/bin/xml2flamegraph.py"), "petsc.xml", "petsc.folded")
        return parse_folded(self.read("petsc.folded").rstrip("\n") + "\n")

    def test_self_and_other_add_up_at_every_level(self):
        def share(event):
            return float(event.findtext("time/value") or event.findtext("time/avgvalue"))
        self.record(solver(), 2, "petsc-xml:petsc.xml", NESTLOG_THRESHOLD="10")
        tree = ElementTree.parse(self.folder / "petsc.xml").find("petscroot/timertree")
        levels = {event.findtext("name"): event.findall("events/event") for event in tree.iter("event")}
        levels[""] = tree.findall("event")
        self.assertEqual({name: {event.findtext("name"): share(event) for event in events}
                          for name, events in levels.items() if events},
                         {"": {"solve": 70, "setup": 20, "self": 10}, "solve": {"sweep": 50, "halo": 20, "self": 0},
                          "setup": {"other": 5, "self": 15}})

    def test_petscs_own_tools_read_it(self):
        self.record(solver(), 2, "petsc-xml:petsc.xml")
        self.assertEqual(self.stacks(), {"": 1000000, "setup": 1500000, "setup;halo": 500000, "solve": 0,
                                         "solve;halo": 2000000, "solve;sweep": 5000000})
        self.assertRegex(self.page(), r"(?s)solve.*sweep.*halo.*setup")

    def test_our_rows_are_not_confused_with_a_users(self):
        script = alone().begin("a").call("self", 0, seconds(1)).call("other", seconds(1), seconds(3)).at(seconds(7))
        self.record(script.end("a").finalize(), name="petsc-xml:petsc.xml")
        self.assertEqual({stack: round(weight, -1) for stack, weight in self.stacks().items()},
                         {"": 0, "a": 4000000, "a;self (event)": 1000000, "a;other (event)": 2000000})

    def test_deep_recursion_stays_within_what_xsltproc_takes(self):
        self.nestlog("convert", self.write("a.folded", "f;" * 999 + "f 1000\n"), "-o", "petsc-xml:petsc.xml")
        self.assertIn("other", self.page())
        self.assertEqual(sum(self.stacks().values()), 1000)

    def test_we_read_it_back(self):
        script = started().begin("solve").add("flops", 2e9, "flop")
        for step in range(4):
            script.at(seconds(step)).begin("sweep").add("flops", 1e9).at(seconds(step + 0.5)).end("sweep")
        self.record(script.at(seconds(5)).end("solve").at(seconds(8)).mpi_finalize(), 2, "petsc-xml:petsc.xml,run.csv")
        back, columns = self.csv_of("petsc.xml"), ["time_mean_ns", "self_mean_ns", "calls", "flops"]
        self.assertEqual({path: [row[title] for title in columns] for path, row in back.items()},
                         {path: [row[title] for title in columns] for path, row in self.paths().items()})

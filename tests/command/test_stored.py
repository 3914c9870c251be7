"""Profiles as released versions wrote them, less the page's script. They must always open whole: never rewrite one."""
from pathlib import Path
from xml.etree import ElementTree

from command.cases import CommandCase, seconds
from support.harness import SOURCE, parse_csv

STORED = Path(__file__).parent / "stored"
MIGRATED = {"1.1-mpi-io.xml": ("waiting", "working", "outside-mpi")}  # attributes, whose new values are tested below
# The samples of 1.0 and 1.1 lack these attributes of theirs. All that a later version adds must be in a sample.
UNSAMPLED = {"run": "unknown", "fact": "rest", "pending": "threads", "step": "kind name-hex category-hex",
             "within": "kind name-hex category category-hex"}
XS = "{http://www.w3.org/2001/XMLSchema}"


def declared(schema, part, element=None):
    """The pairs of an element and an attribute that this part of the schema allows."""
    for child in part:
        if child.tag == XS + "attribute":
            yield element, child.get("name")
            continue
        owner = child.get("name") if child.tag == XS + "element" else element
        named = schema.find(f"*[@name='{child.get('type') or child.get('ref')}']")
        yield from declared(schema, child if named is None else named, owner)


class Stored(CommandCase):
    def assert_holds(self, new, old, migrated):
        """A later version may add attributes and kinds of element."""
        kept = {name: value for name, value in old.attrib.items() if name not in migrated}
        self.assertEqual({name: new.get(name) for name in kept}, kept)
        for tag in {child.tag for child in old}:
            self.assertEqual(len(new.findall(tag)), len(old.findall(tag)))
            for pair in zip(new.findall(tag), old.findall(tag)):
                self.assert_holds(*pair, migrated)

    def test_nothing_is_lost(self):
        files = sorted(STORED.glob("*.xml"))
        self.assertIn(STORED / "1.0-recovered.xml", files)
        for file in files:
            self.nestlog("convert", file, "-o", "run.xml")
            self.assert_valid()
            for part in "run", "nodes":
                self.assert_holds(self.xml().find(part), ElementTree.parse(file).find(part),
                                  MIGRATED.get(file.name, ()))

    def test_the_samples_hold_the_attributes_of_the_schema(self):
        schema = ElementTree.parse(SOURCE / "docs/nestlog.xsd").getroot()
        allowed = set(declared(schema, schema.find(XS + "element"), "nestlog"))
        self.assertIn(("node", "category-hex"), allowed)
        stored = {(element.tag, name) for file in STORED.glob("*.xml") for element in ElementTree.parse(file).iter()
                  for name in element.attrib}
        self.assertEqual(allowed - stored,
                         {(tag, name) for tag, names in UNSAMPLED.items() for name in names.split()})

    def test_an_ending_and_names_in_hex_keep_their_meaning(self):
        row, = parse_csv(self.nestlog("survey", STORED / "1.2-crashed.xml", "-o", "csv:-"))
        self.assert_row(row, ending="SIGSEGV", program="caf\\xe9", user="caf\\xe9", job="7caf\\xe9")
        text = self.nestlog("show", "--files", STORED / "1.2-crashed.xml", env={"COLUMNS": "200"})
        self.assertIn("rank 1 crashed first", text)
        self.assertRegex(text, r"caf\\xe9\.# +~58 ")

    def test_version_1_1_keeps_its_meaning(self):
        self.assertIn("play: rank 0 on 1 host, 20.0 ms", self.nestlog("show", STORED / "1.1-one-rank.xml"))
        self.assertIn("make a begin and its end cost 1.50 us",
                      self.nestlog("show", STORED / "1.1-costly.xml", env={"COLUMNS": "1000"}))
        self.assert_row(self.csv_of(STORED / "1.1-imported.xml")[""], time_max_rank=2, time_min_ns=seconds(8),
                        time_min_rank="")

    def test_a_summary_keeps_its_meaning(self):
        self.nestlog("convert", STORED / "1.2-site.xml", "-o", "anew.xml")
        for file in STORED / "1.2-site.xml", "anew.xml":
            row, = parse_csv(self.nestlog("survey", file, "-o", "csv:-"))
            self.assert_row(row, program="python3 sim.py", user="alice", account="physics", job=4711, step=2, cores=2,
                            core_seconds=0.631520804, finding="late-rank")

    def test_functions_keep_their_meaning(self):
        rows = self.csv_of(STORED / "1.1-functions.xml")
        self.assert_row(rows["main/reverse/exchange"], kind="function", calls="", **{"mpi/reductions": 400})
        self.assert_row(rows["solve/kernel"], samples=96)

    def test_lines_keep_their_meaning(self):
        def samples(name, path):
            rows = parse_csv(self.nestlog("convert", STORED / name, "-o", "lines-csv:-"))
            return {int(row["line"]): row["samples"] for row in rows if row["path"] == f"Main Stage/{path}"}
        self.assertEqual(samples("1.2-lines.xml", "main/relax"), {12: "91"})
        self.assertEqual(samples("1.1-functions.xml", "solve/kernel"), {58: "96"})
        self.assertEqual(set(samples("1.1-functions.xml", "main").values()), {""})

    def test_moments_steps_and_messages_keep_their_meaning(self):
        self.assertIn("2. A late rank: rank 2 ", self.nestlog("show", STORED / "1.1-timeline.xml"))
        self.assertEqual(len(parse_csv(self.nestlog("convert", STORED / "1.1-timeline.xml", "-o", "steps-csv:-"))), 20)
        self.assertEqual(self.nestlog("convert", STORED / "1.1-hung.xml", "-o", "messages-csv:-").split()[1:],
                         [f"{rank},{rank},300,0" for rank in range(5)])
        for rank in 0, 2:
            self.nestlog("convert", STORED / "1.1-timeline.xml", "--rank", rank, "-o", f"{rank}.xml")
        self.nestlog("merge", "0.xml", "2.xml", "-o", "run.xml")
        self.assertIsNone(self.xml().find("run/timeline"))
        self.assertIn("(tag 8): a deadlock", self.nestlog("show", STORED / "1.1-hung.xml", env={"COLUMNS": "1000"}))

    def test_files_and_barriers_of_version_1_1_have_left_mpi(self):
        self.assertEqual(self.nestlog("show", STORED / "1.1-mpi-io.xml").split("\n")[1:3],
                         ["Time: compute 50.0%, MPI 20.0%, files 20.0%, threads 10.0%",
                          "Parallel efficiency 80.0% (load balance 100.0%, communication 80.0%)"])
        self.assert_row(self.csv_of(STORED / "1.1-mpi-io.xml")["MPI_File_write"], io_ns=seconds(2), mpi_ns=0)
        self.assertRegex(self.nestlog("show", "--waiting", STORED / "1.1-mpi-io.xml"), r"\nwaiting +2.0\d s ")

    def test_version_1_2_keeps_its_meaning(self):
        file, = parse_csv(self.nestlog("convert", STORED / "1.2-files.xml", "-o", "files-csv:-"))
        self.assert_row(file, file="/out/=u<#>.dat", files=2, ranks=2, bytes_written=2000000, time_ns=seconds(4))
        self.assert_row(self.csv_of(STORED / "1.2-blocked.xml")["main/late_rank/write_log"], blocked_ns=379921323)
        self.assertRegex(self.nestlog("show", "--waiting", STORED / "1.2-blocked.xml", env={"COLUMNS": "200"}),
                         r"write_log\S* .* blocked\n")
        self.assertIn("Thread efficiency 61.8%", self.nestlog("show", STORED / "1.2-team.xml"))
        self.assert_row(self.csv_of(STORED / "1.2-memory.xml")["workspace"], **{"heap/at_peak": 300 * 2**20})
        self.assertIn("The heap of rank 1 held at most 4", self.nestlog("show", "--memory", STORED / "1.2-memory.xml"))

    def test_version_1_0_keeps_its_meaning(self):
        rows = self.csv_of(STORED / "1.0-recovered.xml")
        self.assert_row(rows["steps"], calls=3, time_mean_ns=seconds(7), self_mean_ns=4971428571,
                        thread_time_mean_ns=seconds(9), iterations=9, iterations_max=3)
        self.assert_row(rows["R&D"], ranks=2, time_min_ns=0, time_min_rank=2, time_max_ns=2007, time_stddev_ns=819)
        self.assert_row(rows["caf\\xe9"], call_min_ns=1007, call_max_ns=3007)
        ranks = parse_csv(self.nestlog("convert", STORED / "1.0-recovered.xml", "-o", "ranks-csv:-"))
        self.assertEqual([(row["rank"], row["thread"], int(row["time_ns"])) for row in ranks
                          if row["path"].endswith("kernel")],
                         [(str(rank), "1", seconds(rank + 1)) for rank in range(3)])
        self.assert_row(self.csv_of(STORED / "1.0-imported.xml")["KSPSolve"], time_mean_ns=seconds(8), time_max_ns="")

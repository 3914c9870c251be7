"""nestlog.read, nestlog.snapshot, and what they give."""
import re

from python import scripts
from support.harness import SOURCE

RECORD = scripts.PREAMBLE + """
with nestlog.stage("solve"):
    spend(1)
    with nestlog.event('a/b, "c"\\\\'):
        spend(10), nestlog.flops(2.5)
    profile = nestlog.snapshot()
"""


class Profiles(scripts.Case):
    def printed(self, code):
        self.write("app.py", RECORD, code)
        return self.start("app.py").stdout.splitlines()

    def test_a_snapshot_can_be_walked_while_events_are_open(self):
        self.assertEqual(self.printed("""
            for node in profile:
                print(node.name, node.kind, node.calls, node.time_mean_ns, node.self_mean_ns, node["flops"], sep="|")
            solve = profile["solve"]
            assert solve is profile["Main Stage/solve"] and solve.parent is profile.root and "cg" not in profile
            assert profile[solve.children[0].path] is solve.children[0]
            """), ["Main Stage|stage|1|11|0|2.5", "solve|stage|1|11|1|2.5", 'a/b, "c"\\|event|1|10|10|2.5'])

    def test_a_file_gives_what_the_run_held(self):
        self.assertEqual(self.printed("""
            import os, pathlib
            nestlog.view(outputs="./-now.xml")
            stored = nestlog.read(pathlib.Path("-now.xml"))
            os.remove("-now.xml")
            print([(node.path, node.time_mean_ns) for node in stored] == [(n.path, n.time_mean_ns) for n in profile])
            """), ["True"])

    def test_every_stored_profile_is_read(self):
        files = sorted((SOURCE / "tests/command/stored").glob("*.xml"))
        self.write("app.py", "import nestlog, sys\nfor file in sys.argv[1:]: print(len(nestlog.read(file)))")
        self.assertEqual(self.start("app.py", *files).stdout.split(),
                         [self.xml(file).find("nodes").get("count") for file in files])

    def test_what_cannot_be_read_raises(self):
        self.write("broken.xml", "<nestlog")
        self.assertEqual(self.printed("""
            for name in "absent.xml", "broken.xml":
                try:
                    nestlog.read(name)
                except (OSError, ValueError) as error:
                    print(type(error).__name__, name in str(error))
            """), ["FileNotFoundError True", "ValueError True"])

    def test_a_stage_and_an_event_of_one_name_can_both_be_reached(self):
        self.assertEqual(self.printed("""
            with nestlog.event("solve"): spend(7)
            profile = nestlog.snapshot()
            stage = profile["\\\\[solve]"]
            print(profile["solve"].time_mean_ns, stage.name, stage.kind, len({node.path for node in profile}))
            assert profile[stage.children[0].path.replace("\\\\[solve]", "solve")] is stage.children[0]
            """), ["7 solve stage 4"])

    def test_every_table_is_a_data_frame(self):
        self.need("pandas")
        self.assertEqual(self.printed(f"""
            def read(name): return nestlog.read("{SOURCE}/tests/command/stored/" + name)
            print(*read("1.2-files.xml").files.loc[0, ["file", "files", "bytes_written"]], len(profile.files))
            timed = read("1.1-timeline.xml")
            print(len(timed.steps), timed.findings.text[1][:19], timed.findings.path[1] in timed)
            print(*timed.activities.activity[:2], round(timed.activities.share.sum(), 2))
            print(*read("1.1-hung.xml").messages.iloc[1])
            print(read("1.2-lines.xml").lines.set_index("line").samples[12])
            print(*read("1.2-memory.xml").memory.iloc[0][["kind", "host", "rank"]])
            nestlog.set_metadata("mesh", "-8")
            facts = nestlog.snapshot().facts.set_index("kind")
            print(*facts.loc["metadata"], facts.value["elapsed_ns"], facts.value["ranks"])
            """), ["/out/=u<#>.dat 2 2000000 0", "20 A late rank: rank 2 True", "compute mpi 1.0", "1 1 300 0", "91",
                   "host node1 1", "mesh -8 0 11 1"])

    def test_a_table_is_fetched_once_and_only_when_it_is_asked_for(self):
        self.assertEqual(self.printed("""
            import sys
            nestlog.view(outputs="now.xml.gz")
            sys.addaudithook(lambda event, details: event == "subprocess.Popen" and print(details[1][3]))
            stored = nestlog.read("now.xml.gz")
            print("read")
            print(len(stored), len(stored))
            """), ["facts-csv:-", "read", "csv:-", "3 3"])

    def test_it_is_a_data_frame(self):
        self.need("pandas")
        self.assertEqual(self.printed("""
            frame, ranks = profile.to_pandas(), profile.to_pandas(per_rank=True)
            print(frame.self_mean_ns.sum(), frame.self_mean_ns.dtype, frame.name["Main Stage/solve"])
            print(ranks.time_ns["Main Stage/solve", 0, 0])
            """), ["11 int64 solve", "11"])

    def test_the_snippets_of_the_manual_run_in_turn(self):
        self.need("pandas")
        snippets = re.findall(r"(?ms)^```python\n(.*?)^```$", (SOURCE / "docs/python.md").read_text())
        self.assertRegex("".join(self.script(code).stdout for code in snippets), r"^assemble 10 \d+ 20000000\n")

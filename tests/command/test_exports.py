"""The JSON for other tools. browser/speedscope.test.js gives the one to speedscope itself."""
import json
import socket

from command.cases import CommandCase, every_feature, seconds, solver
from command.petsc_reports import NEW_LAYOUT
from support.harness import parse_csv


class Exports(CommandCase):
    def exported(self, name, *options, source="run.xml"):
        self.nestlog("convert", source, "-o", name, *options)
        return json.loads(self.read(name))

    def stacks(self, *options):
        file = self.exported("run.speedscope.json", *options)
        names = [frame["name"] for frame in file["shared"]["frames"]]
        return {(each["name"].split(" on ")[0], each["unit"]):
                {"/".join(names[frame] for frame in stack[1:]): weight
                 for stack, weight in zip(each["samples"], each["weights"])} for each in file["profiles"]}

    def test_speedscope_has_the_mean_and_each_rank(self):
        self.record(solver(), 2)
        self.assertEqual({key: stacks["solve/sweep"] for key, stacks in self.stacks().items()},
                         {("mean over ranks", "nanoseconds"): seconds(5), ("rank 0", "nanoseconds"): seconds(4),
                          ("rank 1", "nanoseconds"): seconds(6)})
        self.assertEqual({sum(stacks.values()) for stacks in self.stacks().values()}, {seconds(10)})
        self.assertEqual(self.stacks("--metric", "flops", "--sum")["sum over ranks", "none"], {"solve/sweep": 3000})
        self.assertIn("is a gauge", self.refusal("convert", "run.xml", "--metric", "peak", "-o", "speedscope:a"))

    def table(self, file):
        labels = [node["label"] for node in file["nodes"]]
        self.assertEqual(len(file["column_metadata"]), len(file["columns"]))
        return [{**dict(zip(file["columns"], row, strict=True)), "path": labels[row[0]]} for row in file["data"]]

    def test_hatchet_has_ranks_and_metadata(self):
        self.record(solver(), 2)
        file = self.exported("run.json")
        self.assertEqual([row for row in self.table(file) if row["path"] == "sweep"][1],
                         {"path": "sweep", "mpi.rank": 1, "sum#time.duration": 6, "inclusive#sum#time.duration": 6,
                          "count": 1, "flops (inc)": 2000, "peak (inc)": 11})
        self.assertEqual([node.get("parent") for node in file["nodes"]], [None, 0, 1, 0, 3, 3])
        self.assertEqual((file["mpi.world.size"], file["elapsed"], file["hosts"]), (2, 10, [socket.gethostname()] * 2))

    def test_hatchet_has_means_where_ranks_are_not_all_known(self):
        rows = self.table(self.exported("run.json", source=self.write("petsc.xml", NEW_LAYOUT)))
        self.assertEqual([rows[1].get(key, "absent") for key in ("path", "mpi.rank", "sum#time.duration")],
                         ["KSPSolve", "absent", 2.5])

    def test_any_name_stays_text_and_threads_add_up(self):
        self.record(every_feature(), 3)
        file = self.exported("run.json")
        self.assertEqual(file["metadata.mesh"], "a <b> & c")
        expected = {"main.<locals>.f", 'a"b', "größe", "two\\x0alines", "back\\slash", "caf\\xe9"}
        self.assertLessEqual(expected, {node["label"] for node in file["nodes"]})
        frames = self.exported("a.speedscope.json")["shared"]["frames"]
        self.assertLessEqual(expected, {frame["name"] for frame in frames})
        for rank in range(3):
            rows = [row for row in self.table(file) if row["mpi.rank"] == rank]
            self.assertAlmostEqual(sum(row["sum#time.duration"] for row in rows), 10 + rank, places=9)
            self.assertEqual(sum(self.stacks()[f"rank {rank}", "nanoseconds"].values()), seconds(10 + rank))

    def test_the_csvs_have_names_depths_and_hosts(self):
        self.record(solver(), 2)
        row = parse_csv(self.nestlog("convert", "run.xml", "--filter", "sweep", "-o", "ranks-csv:-"))
        self.assertIn(("Main Stage/solve/sweep", "sweep", "2", socket.gethostname()),
                      [(each["path"], each["name"], each["depth"], each["host"]) for each in row])

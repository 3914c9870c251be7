"""65,536 simulated ranks go through the real snapshot, reduction and viewers. The trees are small, to keep it quick."""
import json
import math
import re

from support.harness import BUILD, Case, parse_csv

RANKS, HOSTS, PATHS = 65_536, 1024, 12
TOP = [f"event {number}" for number in range(1, 11)]
BELOW_FIRST = ["event 1/event 11", "event 1/event 12"]


def self_ns(rank, path):
    return 3_000_000_000 + (rank * 7919 + path * 104729) % 1000003 * 997


def over_ranks(times):
    """The CSV's columns for these inclusive times, one a rank."""
    count, total = len(times), sum(times)
    return {"time_mean_ns": (total + count // 2) // count,
            "time_min_ns": min(times), "time_min_rank": times.index(min(times)),
            "time_max_ns": max(times), "time_max_rank": times.index(max(times)),
            "time_stddev_ns": round(math.sqrt(count * sum(time * time for time in times) - total * total) / count)}


def ranks_in(spelling):
    runs = re.findall(r"(\d+)(?:-(\d+))?(?::(\d+))?", spelling)
    return [rank for first, last, step in runs for rank in range(int(first), int(last or first) + 1, int(step or 1))]


class Simulated(Case):
    def simulate(self, shape, ranks=RANKS, paths=PATHS, outputs="run.xml,run.csv", extras=""):
        return json.loads(self.run_here(BUILD / "tests/scale/simulate", ranks, paths, shape, outputs, extras).stdout)

    def size(self):
        """Less the page's script, which is the same in every file."""
        return self.read("run.xml").index("<script")

    def hosts(self):
        return [fact.get("ranks") for fact in self.xml().iterfind("run/fact[@kind='host']")]

    def assert_path(self, path, members, ranks):
        """`members` are the numbers of the path and of those below it. All of `ranks` entered them."""
        times = [sum(self_ns(rank, member) for member in members) if rank in ranks else 0 for rank in range(RANKS)]
        self.assert_row(self.paths()[path], ranks=len(ranks), calls=sum(1000 + rank % 3 for rank in ranks),
                        flops=len(members) * sum(10**6 * (1000 + rank % 100) for rank in ranks), **over_ranks(times))

    def test_equal_trees(self):
        chain = self.simulate("equal", outputs="run.xml,run.csv,ranks-csv:run.ranks")
        self.assertEqual(chain["rounds"], 16)
        self.assertEqual(sorted(self.paths()), sorted(["", *TOP, *BELOW_FIRST]))
        self.assert_path("event 1", [1, 11, 12], range(RANKS))
        self.assert_path("event 7", [7], range(RANKS))
        self.assertEqual(self.hosts(), [f"{64 * host}-{64 * host + 63}" for host in range(HOSTS)])
        spread = {position * (RANKS - 1) // 63 for position in range(64)}
        by_work = sorted(set(range(RANKS)) - spread,
                         key=lambda rank: (-sum(self_ns(rank, path) for path in range(PATHS + 1)), rank))
        kept = sorted([*spread, *by_work[:4], *by_work[-2:]])
        self.assertEqual([(int(row["rank"]), int(row["time_ns"])) for row in parse_csv(self.read("run.ranks"))
                          if row["path"].endswith("/event 7")], [(rank, self_ns(rank, 7)) for rank in kept])
        self.assert_valid()

    def test_rank_sets_and_hosts_stay_short_when_every_other_rank_enters(self):
        chain = self.simulate("alternate")
        self.assert_path("event 1/event 12", [12], range(0, RANKS, 2))
        self.assertEqual({node.get("name"): node.get("ranks") for node in self.xml().iter("node") if node.get("ranks")},
                         {f"event {number}": "0-65534:2" for number in range(2, PATHS + 1)})
        self.assertEqual(self.hosts(), [f"{host}-{RANKS - HOSTS + host}:{HOSTS}" for host in range(HOSTS)])
        self.assertLess(chain["bytes"], 1_000_000)

    def test_a_set_without_a_pattern_is_exact_and_takes_a_few_bytes_a_rank(self):
        self.simulate("irregular")
        entered = {rank for rank in range(RANKS) if rank * rank * 7919 % 1000003 % 2 == 0}
        self.assert_path("event 1/event 12", [12], entered)
        spelling = self.xml().find("nodes/node[@name='event 12']").get("ranks")
        self.assertEqual(ranks_in(spelling), sorted(entered))
        self.assertLess(len(spelling), 5 * len(entered))

    def test_paths_of_each_ranks_own(self):
        chain = self.simulate("own", outputs="run.csv,run.txt")
        text = " ".join(self.read("run.txt").split())
        self.assertLess(self.read("run.txt").count("\n"), 60)
        self.assertIn(f"({3 * RANKS} like patch # of rank #)", text)
        self.assertIn(f"1. Names that differ from rank to rank: {3 * RANKS} paths, such as event 1/patch 1", text)
        self.assertNotIn("Imbalance in event 1/patch", text)
        rows = self.paths()
        self.assertEqual((chain["rounds"], len(rows)), (16, 1 + PATHS + 3 * RANKS))
        self.assertLess(chain["bytes"], 570 * len(rows))
        for rank in range(RANKS):
            row = rows[f"event 1/patch 3 of rank {rank}"]
            self.assertEqual((row["ranks"], int(row["time_max_rank"]), int(row["time_max_ns"])),
                             ("1", rank, self_ns(rank, PATHS + 3)))

    def test_rounds_and_messages_follow_the_logarithm_of_ranks_and_not_the_paths(self):
        for ranks, rounds in (1, 0), (2, 1), (7, 3), (64, 6), (1000, 10):
            few, many = (self.simulate("equal", ranks, paths, "none") for paths in (1, 100))
            self.assertEqual((few["rounds"], many["rounds"], many["messages"]), (rounds, rounds, few["messages"]))

    def test_a_thousand_paths_cost_little_more_on_many_ranks_than_on_64(self):
        """Past 64 ranks, only six ranks that stand out, the digits of the sums and the list of hosts are added."""
        few = self.simulate("equal", 64, 1000, "run.xml")
        few_size = self.size()
        many = self.simulate("equal", 2048, 1000, "run.xml")
        self.assertLess(self.size(), min(1.15 * few_size, 4_000_000))
        standouts = 6 * 1000 * 56 * many["rounds"]  # a row and its flops take 56 bytes
        self.assertLess((many["bytes"] - standouts - few["bytes"]) / (many["rounds"] - few["rounds"]), 600_000)

    def test_a_timeline_counts_every_rank_and_adds_less_than_a_megabyte(self):
        self.simulate("equal", 1024, 1000, "run.xml")
        without = self.size()
        self.simulate("equal", 1024, 1000, "run.xml", "timeline")
        self.assertLess(self.size() - without, 1_000_000)
        timeline = self.xml().find("run/timeline")
        self.assertEqual([int(waiting) + int(working) for waiting, working
                          in zip(timeline.get("waiting").split(), timeline.get("working").split())], [1024] * 1536)
        self.assert_valid()

    def test_messages_to_26_neighbours_add_up_and_take_less_than_a_megabyte(self):
        self.simulate("equal", outputs="run.xml,messages-csv:run.csv", extras="messages")
        self.assertLess(self.size(), 1_000_000)
        messages = self.xml().find("run/messages")
        cells = [cell.split() for part in messages.iter("matrix") for cell in part.get("values").split(";")]
        self.assertEqual((messages.get("block"), sum(int(cell[2]) for cell in cells)), ("512", RANKS * 26 * 1000))
        self.assertEqual(len(parse_csv(self.read("run.csv"))), 70 * 26)
        self.assert_valid()

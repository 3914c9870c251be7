"""Plays random calls, mistakes among them, that differ on every rank and thread, and compares with model.py."""
import random

from mpi import model
from support.harness import Case, parse_csv, started

NAMES = ["a", "b", "c", "[a]", "[s]"]
THREADS = 3
WEIGHTS = {"at": 30, "begin": 24, "end": 22, "add": 6, "gauge": 4, "iteration": 6, "pause": 1, "resume": 4, "here": 2,
           "attach": 2, "reset": 0.3}


def random_command(chance, rank, thread):
    command = chance.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
    if command == "at":
        return command, rank.now + chance.choice([0, 1, 1000, chance.randrange(10**9)])
    if command == "begin" and len(rank.path_of(thread)) < 5:
        return command, chance.choice(NAMES)
    if command in ("begin", "end"):
        is_in_order = thread.stack and thread.stack[-1].name and chance.random() < 0.9
        return "end", thread.stack[-1].name if is_in_order else chance.choice(NAMES)
    if command in ("add", "gauge"):
        return command, "sent" if command == "add" else "held", chance.randint(1, 1000)
    return (command,)


def add_random_calls(script, chance, number, rank):
    for _ in range(chance.choice([0, 30, 100])):
        thread = chance.choice([0, chance.randrange(THREADS)])
        command, *arguments = random_command(chance, rank, rank.threads[thread])
        getattr(script.on(number, thread), command)(*arguments)
        getattr(rank, command)(rank.threads[thread], *arguments)


def figures(row, titles):
    return {title: int(row.get(title, 0)) for title in titles}


class ModelCase(Case):
    def check(self, rank_count, rounds):
        chance = random.Random(rank_count)
        script, ranks, expected = started(), [model.Rank(THREADS) for _ in range(rank_count)], []
        for thread in range(1, THREADS):  # threads are numbered by their first call
            script.on(thread=thread).attach()
        for round_ in range(rounds):
            for number, rank in enumerate(ranks):
                add_random_calls(script, chance, number, rank)
            script.view("world", f"{round_}.csv,ranks-csv:{round_}.ranks,{round_}.xml")
            expected.append((model.csv_rows(ranks), model.ranks_csv_rows(ranks)))
        self.play(script.mpi_finalize(), rank_count, "none")
        for round_, (rows, rank_rows) in enumerate(expected):
            with self.subTest(round=round_):
                self.compare(round_, rows, rank_rows)
        self.assert_valid(f"{rounds - 1}.xml")

    def compare(self, round_, rows, rank_rows):
        paths, seen = {}, {}
        for row in parse_csv(self.read(f"{round_}.csv")):
            step = f"[{row['name']}]" if row["kind"] == "stage" else row["name"]
            path = paths[row["hash"]] = paths[row["parent_hash"]] + (step,) if row["parent_hash"] else ()
            seen[path] = figures(row, rows[()])
        self.assertEqual(list(seen), sorted(rows, key=lambda path: [(name[0] == "[", name) for name in path]))
        for path in rows:
            self.assertEqual(seen[path], rows[path], path)
        seen = {(paths[row["hash"]], int(row["rank"]), int(row["thread"])): figures(row, rank_rows[(), 0, 0])
                for row in parse_csv(self.read(f"{round_}.ranks"))}
        self.assertEqual(set(seen), set(rank_rows))
        for key in rank_rows:
            self.assertEqual(seen[key], rank_rows[key], key)

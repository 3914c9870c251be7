"""What the tests of --memory share."""
from pathlib import Path

from adapters import profiled
from support.harness import BUILD

SOURCES = Path(__file__).parent
PROGRAMS = BUILD / "tests/heap"
MIB = 2**20
PERIOD = 64_000


class Case(profiled.Case):
    def sample(self, *command, flags=(), **options):
        self.need_stacks()
        return self.profile(*command, flags=["--memory", "-o", "run.xml", *flags], **options)

    def held(self, amount="at_end", name="run.csv"):
        """By a function's or an event's name, over all its paths."""
        sums = {}
        for row in self.rows(name):
            sums[row["name"]] = sums.get(row["name"], 0) + int(row.get(f"heap/{amount}") or 0)
        return sums

    def assert_held(self, expected, amount="at_end", within=0):
        held = self.held(amount)
        near = {name: wanted if abs(held.get(name, 0) - wanted) <= within else held.get(name, 0)
                for name, wanted in expected.items()}
        self.assertEqual(near, expected)

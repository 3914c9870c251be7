"""What the tests of stacks share. Samples are not exact, so bounds on their time are wide."""
from pathlib import Path

from adapters import profiled
from support.harness import BUILD, SECOND

PROGRAMS = BUILD / "tests/stacks"
SOURCES = Path(__file__).parent


def line_of(source, words):
    return next(number for number, line in enumerate((SOURCES / source).read_text().split("\n"), 1) if words in line)


class Case(profiled.Case):
    def setUp(self):
        super().setUp()
        self.need_stacks()

    def sample(self, *command, flags=(), **options):
        return self.profile(*command, flags=["--stacks", "-o", "run.xml", *flags], **options)

    def assert_spent(self, path, seconds):
        """Of processor time. How long a worker lacked a core is not known, so for one it is only a lower bound."""
        self.assertIn(path, self.paths())
        row = self.paths()[path]
        spent = (int(row["thread_time_mean_ns"]) - int(row["no_core_ns"] or 0)) / SECOND
        self.assertGreater(spent, seconds / 2)
        if row["thread_time_mean_ns"] == row["time_mean_ns"]:
            self.assertLess(spent, 1.5 * seconds)

    def lines(self, name):
        """Of the first node of this name: (file's name, line) to (samples, MPI calls)."""
        values = [(Path(part.get("file", "")).name, *map(int, line.split()))
                  for part in self.xml().find(f"nodes/node[@name='{name}']").findall("lines")
                  for line in part.get("values").split(";")]
        return {(file, line): (samples, calls) for file, line, samples, calls in values}

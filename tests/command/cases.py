"""What the tests of the command share: a way to call it, and a small run with round figures."""
import re

from support.harness import NESTLOG, SECOND, Case, started

AWKWARD = ["main.<locals>.f", "R&D", "]]>", "</script>", 'a"b', "%s%n", "größe", "two\nlines", " pad ", "tab\tstop",
           "back\\slash", "\\x41", b"caf\xe9", b"bell\x07"]


def seconds(count):
    return round(count * SECOND)


def solver():
    """Ten seconds on two ranks. Of the 7 in `solve`, rank r sweeps for 4 + 2r and exchanges for the rest."""
    script = started()
    for rank in range(2):
        own = script.on(rank)
        own.begin("setup").call("halo", 0, seconds(0.5), "mpi").at(seconds(2)).end("setup").begin("solve")
        own.iteration().begin("sweep").add("flops", 1000 * (rank + 1), "flop").gauge("peak", 10 + rank, "B")
        own.at(seconds(6 + 2 * rank)).end("sweep")
        own.call("halo", seconds(6 + 2 * rank), seconds(9), "mpi").end("solve").at(seconds(10))
    return script.mpi_finalize()


def every_feature():
    """For three ranks: threads, loops, metrics, metadata, misuse, an open event and awkward names."""
    script = started().metadata("mesh", "a <b> & c")
    for rank in range(3):
        own, now = script.on(rank), 0
        for name in AWKWARD[rank:]:
            own.call(name, now, now + 1000 * (rank + 1) + 7)
            now += 5000
        own.at(seconds(1)).begin("steps").here()
        for step in range(3):
            own.iteration().call("solve", seconds(1 + step), seconds(1.5 + step + rank / 7))
            own.add("io/out", 0.1 * rank, "B")
            if step == rank:
                own.gauge("peak", 1 / 3).call("save", seconds(1.9 + step), seconds(2 + step), "io")
        script.on(rank, thread=1).attach().call("kernel", seconds(4), seconds(5 + rank))
        own.at(seconds(8)).end("steps").end("solve").begin("left open").at(seconds(9))
    return script.mpi_finalize()


def table(text, first_title):
    """The rows of a table in the text, each as a list of cells. The first keeps its indent."""
    lines = text.split("\n")
    start = next(i for i, line in enumerate(lines) if line.split()[:1] == [first_title]) + 1
    rows = []
    for line in lines[start:]:
        if not re.search(r"\S  ", line):
            return rows
        rows.append(re.findall(r"(?:^ *)?\S+(?: \S+)*", line))
    return rows


class CommandCase(Case):
    def nestlog(self, *arguments, **options):
        """What it prints, having said nothing on stderr."""
        result = self.run_here(NESTLOG, *arguments, **options)
        self.assertEqual(result.stderr, "")
        return result.stdout

    def refusal(self, *arguments, **options):
        """Its one line of complaint, having printed and written nothing else."""
        before = self.files()
        result = self.run_here(NESTLOG, *arguments, status=2, **options)
        self.assertEqual((result.stdout, self.files()), ("", before))
        self.assertRegex(result.stderr, r"\Anestlog: [^\n]+\n\Z")
        return result.stderr[len("nestlog: "):-1]

    def write(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def record(self, script, ranks=None, name="run.xml", **settings):
        self.play(script, ranks, outputs=name, **settings)
        return name

    def csv_of(self, name, *options):
        self.nestlog("convert", name, "-o", "converted.csv", *options)
        return self.paths("converted.csv")

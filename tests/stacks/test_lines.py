"""Source lines, their text, and names after the run."""
import os
import re
import shutil

from stacks import sampled
from stacks.sampled import SOURCES, line_of
from support.harness import BUILD, NESTLOG, SOURCE, parse_csv, said, unsanitized

MARKUP = '<b>&"</script>'
PLACES = {"main/relax": "in a function */", "main/shuffle": "in a runtime */", "marked": "in an event */"}


class Case(sampled.Case):
    def build(self, *flags, name="solver"):
        """From a copy of its sources, by a relative path."""
        for source in "hot_lines.c", "spin.h":
            if not (self.folder / source).exists():
                shutil.copy(SOURCES / source, self.folder)
        self.run_here("gcc", "-O2", "-g", "hot_lines.c", "-o", name, f"-I{SOURCE}/include", f"-L{BUILD}/lib",
                      f"-Wl,-rpath,{BUILD}/lib", "-lnestlog", "-Wl,--build-id", *flags)
        return self.folder / name

    def nestlog(self, *arguments, **options):
        return self.run_here(NESTLOG, *arguments, env={"COLUMNS": "200"}, **options)

    def assert_hot_lines(self, name):
        rows = parse_csv(self.nestlog("convert", name, "-o", "lines-csv:-").stdout)
        for path, words in PLACES.items():
            own = [row for row in rows if f"{row['path']}/".startswith(f"Main Stage/{path}/")]
            hottest = max(own, key=lambda row: int(row["samples"]))
            self.assertEqual((hottest["file"], int(hottest["line"])),
                             (str(self.folder / "hot_lines.c"), line_of("hot_lines.c", words)))
        return rows


@unsanitized
class Lines(Case):
    def setUp(self):
        super().setUp()
        self.sample(self.build())
        self.source = self.folder / "hot_lines.c"

    def test_each_sample_is_of_one_line_and_is_shown_in_its_text(self):
        rows = self.assert_hot_lines("run.xml")
        self.assertEqual(sum(int(row["samples"]) for row in rows if row["path"].startswith("Main Stage/main/relax")),
                         int(self.paths()["main/relax"]["samples"]))
        self.assert_valid()
        text, number = self.nestlog("show", "run.xml", "--lines").stdout, line_of("hot_lines.c", PLACES["main/relax"])
        self.assertRegex(text, rf"\nline +time +share +in\nhot_lines\.c:{number} .* relax\n")
        self.assertRegex(text, rf" {number - 1} \|     /\* {re.escape(MARKUP)} \*/\n"
                               rf" +\S+ m?s +\S+% +{number} \|     SPIN")
        self.assertNotIn("since the build", text)

    def test_only_a_page_written_with_a_folder_holds_text_and_only_from_there(self):
        (self.folder / "empty").mkdir()
        (self.folder / "empty/hot_lines.c").symlink_to(self.source)
        for name, options, holds_text in ("a.html", [], False), ("b.html", ["--source", "empty"], False), (
                "c.html", ["--source", "."], True):
            self.nestlog("convert", "run.xml", "-o", name, *options)
            self.assertEqual("in a function" in self.read(name), holds_text)
            self.assertNotIn(MARKUP, self.read(name))
        self.assertNotIn("in a function", self.read("run.xml"))

    def test_a_moved_file_is_found_whatever_its_line_ends_and_a_changed_one_is_said_to_be(self):
        moved, text = self.folder / "laptop/hot_lines.c", self.source.read_bytes()
        moved.parent.mkdir()
        self.source.unlink()
        self.assertIn(f"{self.source} was not found\n", self.nestlog("show", "run.xml", "--lines").stdout)
        moved.write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").replace(b"\r\n", b" \r", 3) + b"\n")
        self.assertRegex(self.nestlog("show", "run.xml", "--lines", "--source", "laptop").stdout,
                         r"(?s)\nlaptop/hot_lines\.c\n.*/\* in a function \*/\n")
        moved.write_bytes(text.replace(b"SPIN(0.4)", b"\tSPIN\x1b[2J\xe9"))
        shown = self.nestlog("show", "run.xml", "--lines", "--source", "laptop").stdout
        self.assertIn("laptop/hot_lines.c has changed since the build", shown)
        self.assertIn(r"|         SPIN\x1b[2J\xe9;", shown)

    def test_so_is_one_that_changed_before_the_run(self):
        os.utime(self.source, ns=(0, (self.folder / "solver").stat().st_mtime_ns + 1))
        self.sample(self.folder / "solver")
        self.assertIn("hot_lines.c has been changed or copied since the build",
                      self.nestlog("show", "run.xml", "--lines").stdout)


@unsanitized
class Symbolize(Case):
    def stripped_run(self, *flags):
        program = self.build(*flags)
        (self.folder / "debug/deep").mkdir(parents=True, exist_ok=True)
        self.run_here("objcopy", "--only-keep-debug", program, "debug/deep/any name")
        self.run_here("strip", program)
        self.sample(program, ranks=2)
        program.unlink()

    def test_a_stripped_program_gets_its_names_and_lines_and_keeps_its_figures(self):
        for flags in [], ["-no-pie", "-fno-pie"]:
            self.stripped_run(*flags)
            before = self.paths()
            self.assertEqual(sum(bool(re.fullmatch(r"main/solver\+0x\w+", path)) for path in before), 2)
            self.assertIn("for lack of symbols in solver; ", self.nestlog("show", "run.xml").stdout)
            result = self.nestlog("symbolize", "run.xml", "--debug-dir", "debug", "-o", "named.xml,named.csv")
            self.assertEqual(result.stderr, "")
            self.assert_hot_lines("named.xml")
            self.assert_valid("named.xml")
            figures = [sorted((row["time_mean_ns"], row["time_max_ns"], row["samples"]) for row in rows.values())
                       for rows in (before, self.paths("named.csv"))]
            self.assertEqual(*figures)
            self.assertNotIn("symbols", self.nestlog("show", "named.xml").stdout)

    def test_a_late_copy_of_the_debug_file_does_not_vouch_for_a_changed_source(self):
        self.stripped_run()
        with open(self.folder / "hot_lines.c", "a") as source:
            source.write("/* later */\n")
        os.utime(self.folder / "debug/deep/any name")
        self.nestlog("symbolize", "run.xml", "--debug-dir", "debug", "-o", "named.xml")
        self.assertIn("hot_lines.c has been changed or copied since",
                      self.nestlog("show", "named.xml", "--lines").stdout)

    def test_a_file_of_another_build_is_refused_by_name(self):
        self.stripped_run()
        (self.folder / "other").mkdir()
        self.build("-O1", name="other/solver.debug")
        line, = said(self.nestlog("symbolize", "run.xml", "--debug-dir", "other", "-o", "named.xml", status=2))
        self.assertRegex(line, r"other/solver\.debug is refused: it is of another build "
                               r"\(id \w+\) than the solver that ran")
        self.assertNotIn("named.xml", self.files())
        self.nestlog("symbolize", "run.xml", "--debug-dir", "other", "--debug-dir", "debug", "-o", "named.xml")
        self.assertRegex(said(self.nestlog("symbolize", "run.xml", "--debug-dir", "none", status=2))[0],
                         "^cannot read none: No such file")


@unsanitized
class Templates(Case):
    def test_the_standard_library_is_a_runtime_when_inlined_for_a_lambda_or_in_a_region(self):
        self.sample(self.compile("g++", SOURCES / "sorting.cpp", "-O2", "-g", "-fopenmp"), env={"OMP_NUM_THREADS": "1"})
        text = self.nestlog("show", "run.xml", "--lines", "--flat").stdout
        self.assertRegex(text, r"~std::sort<")
        self.assertNotRegex(text, r"~(std::)?__(unguarded|introsort)|stl_\w+\.h:")
        self.assertRegex(text, rf"\nsorting\.cpp:{line_of('sorting.cpp', 'in a region')} ")

"""Fails each allocation in turn, once and for good, in programs that are linked with failing.c."""
import itertools
import re
import shutil

from command.scaling_runs import hiding
from command.test_stored import STORED
from faults.spool_case import SpoolCase, some_of_everything, stuck_job
from install.user import CACHE
from support.harness import BUILD, FILE, MEMORY, Script, alone, said, started

FORMATS = ["xml", "folded", "text", "csv", "ranks-csv", "petsc-xml", "dot"]
STRIDE = 3 if CACHE["NESTLOG_SANITIZE"] else 1  # a sanitized process is slow to start and to end


def outputs(stem, formats=FORMATS):
    return ",".join(f"{name}:{stem}.{name}" for name in formats)


class Allocations(SpoolCase):
    player = BUILD / "tests/play_failing"

    def assert_whole_or_absent(self, stem, are_due, formats=FORMATS):
        """Compares with the files of the stem "whole", and removes them."""
        for name in formats:
            file = self.folder / f"{stem}.{name}"
            if are_due or file.exists():
                self.assertEqual(self.read_steady(file.name), self.read_steady(f"whole.{name}"), file.name)
                file.unlink()

    def each_failure(self, attempt):
        """Calls attempt(FAIL_AT), which returns a finished process, until that has no allocation left to fail."""
        for lasting, step in ("", STRIDE), ("+", 5 * STRIDE):
            for count in itertools.count(0, step):
                result = None
                with self.subTest(FAIL_AT=f"{count}{lasting}"):
                    result = attempt(f"{count}{lasting}")
                if not result or "failed at" not in result.stderr:
                    break
            self.assertGreater(count, 10)


class InCollectives(Allocations):
    def statuses(self, script, ranks, failing, count, add_calls, **settings):
        """Runs the calls once for each failure on the rank `failing`, in one job. Returns each failure and what the
        calls returned, which must be the same on all ranks."""
        failures = [f"{number}{lasting}" for lasting in ("", "+") for number in range(count)]
        for failure in failures:
            script.print(failure).on(failing).setenv("FAIL_AT", failure)
            add_calls(script, failure)
            script.on(failing).setenv("FAIL_AT", "")
        result = self.result = self.spooled(script.mpi_finalize(), ranks, "none", status=0, **settings)
        reached = max(int(number) for number in re.findall(r"failed at (\d+)", result.stderr))
        self.assertIn(reached, range(20, count - 1), "each allocation must be failed")
        first, *others = (re.findall(rf"(?m)^{rank} (.*)", result.stdout) for rank in range(ranks))
        self.assertEqual(others, [first] * len(others))
        seen = re.findall(r"(?m)^(\d+\+?)\n((?:[a-z].*\n)*)", "".join(line + "\n" for line in first))
        self.assertEqual([failure for failure, _ in seen], failures)
        return seen

    def check_views(self, ranks, failing, count, formats, **settings):
        def add_calls(script, failure):
            script.view("world", outputs(failure, formats))
        script = some_of_everything(started())
        add_calls(script, "whole")
        for failure, returned in self.statuses(script, ranks, failing, count, add_calls, **settings):
            with self.subTest(failing=failing, FAIL_AT=failure):
                self.assertIn(returned, ("", f"view {MEMORY}\n"))
                self.assert_whole_or_absent(failure, not returned, formats)
        self.assertEqual([name for name in self.files() if name.endswith(".part")], [])

    def test_every_format_is_whole_or_absent(self):
        self.check_views(1, 0, 700, FORMATS, FAIL_IN_LIBXML2="1")

    def test_a_reduction_fails_on_all_ranks_or_on_none(self):
        for failing in 0, 2:  # the one merges twice and writes; the other merges, and sends that on
            self.check_views(4, failing, 200, ["csv"])

    def test_init_and_finalize_fail_on_all_ranks_or_on_none(self):
        def add_calls(script, failure):
            script.setenv("NESTLOG_OUTPUT", f"{failure}.csv").setenv("NESTLOG_SPOOL", f"spool{failure}")
            script.init("world").finalize()
        for failing, count in (0, 200), (1, 100):
            script = some_of_everything(Script().mpi_init())
            add_calls(script, "whole")
            for failure, returned in self.statuses(script, 2, failing, count, add_calls):
                with self.subTest(failing=failing, FAIL_AT=failure):
                    self.assertRegex(returned, f"^(init ({MEMORY}|{FILE})\n)?(finalize {MEMORY}\n)?$")
                    self.assert_whole_or_absent(failure, "finalize" not in returned, ["csv"])
                    if returned.startswith("finalize"):
                        self.assertIn(f"/spool{failure} makes the profile", self.result.stderr)


class WhileRecording(Allocations):
    def test_no_time_is_lost_and_what_is_not_recorded_is_reported(self):
        def record(failure):
            script = some_of_everything(Script().call("early", 0, 0).init("null").setenv("FAIL_AT", failure))
            script.metadata("long", "x" * 40000)
            for path in itertools.product(["#1", "#2", "#3"], repeat=7):  # ids, since a name costs an allocation
                for event in path:
                    script.begin(event)
                for event in reversed(path):
                    script.end(event)
            return self.spooled(script.at(9000).setenv("FAIL_AT", "").finalize(), status=0)

        def attempt(failure):
            result = record(failure)
            self.assertEqual(sum(self.column("self_mean_ns").values()), 9000)
            if self.read("run.csv") != whole:
                self.assertTrue(result.stdout != plain.stdout or said(result) != said(plain), "nothing was reported")
            return result
        plain, whole = record(""), self.read("run.csv")
        self.each_failure(attempt)

    def test_a_process_survives_from_its_first_call_to_its_exit(self):
        def attempt(failure):
            shutil.rmtree(self.folder / "spool", ignore_errors=True)
            return self.spooled(some_of_everything(Script().call("early", 0, 0).init("null")), outputs="run.csv",
                                status=0, FAIL_AT=failure, NESTLOG_METRICS="cpu,nonsense", NESTLOG_DETAIL="0-3")
        self.each_failure(attempt)

    def test_a_rank_that_reports_alone_leaves_its_recording_or_else_its_spool(self):
        def attempt(failure):
            for name in "spool", "run.spool":
                shutil.rmtree(self.folder / name, ignore_errors=True)
            result = self.spooled(alone().setenv("FAIL_AT", failure).finalize(), status=0, PMI_RANK="0", PMI_SIZE="2")
            left = list(self.folder.glob("run.spool/*.rank0.spool"))
            self.assertEqual((len(left), len(self.spool_files()), result.stdout),
                             (1, 0, "") if left else (0, 1, f"0 finalize {MEMORY}\n"))
            return result
        self.each_failure(attempt)


class InTheCommand(Allocations):
    def check(self, *arguments, formats=("csv",)):
        def attempt(failure):
            result = self.run_here(BUILD / "tests/nestlog_failing", *arguments, "-o", outputs("part", formats),
                                   env={"FAIL_AT": failure, "ASAN_OPTIONS": "detect_leaks=1"}, status=None)
            self.assertIn(result.returncode, (0, 2), result.stderr)
            self.assertEqual(bool(re.search("memory", result.stderr)), result.returncode == 2, result.stderr)
            self.assert_whole_or_absent("part", result.returncode == 0, formats)
            return result
        self.nestlog(*arguments, "-o", outputs("whole", formats))
        self.each_failure(attempt)

    def setUp(self):
        super().setUp()
        self.spooled(some_of_everything(stuck_job(3, 1)).die(), 3)
        self.spool_files()[0].unlink()
        self.recover()

    def test_recover(self):
        self.check("recover", "spool", formats=["xml", "text"])

    def test_convert(self):
        self.check("convert", "got.xml", "--rank", 1, "--depth", 2)

    def test_merge(self):
        self.check("merge", "got.xml", "got.xml", "--renumber")

    def test_diff(self):
        self.check("diff", "got.xml", "got.xml", formats=["xml", "text", "csv", "folded", "markdown"])

    def test_the_gate_with_hidden_paths(self):
        (self.folder / "old.xml").write_text(hiding(2, VecNorm=5))
        (self.folder / "new.xml").write_text(hiding(2, VecDot=5))
        self.check("diff", "old.xml", "new.xml", "--fail-above", 0)

    def test_reports_of_functions_and_lines(self):
        self.check("convert", STORED / "1.2-lines.xml", "--subtree", "relax", "--source", ".", formats=["xml", "text"])
        self.check("convert", STORED / "1.1-functions.xml", formats=["xml", "text"])
        self.check("diff", STORED / "1.1-functions.xml", STORED / "1.2-lines.xml", formats=["text", "csv"])

    def test_scale(self):
        self.check("scale", "got.xml", "got.xml", formats=["xml", "text", "csv"])

"""Jobs that a site must not harm: those that only some ranks have the shim for, that use nestlog, or that end early."""
import signal

from endings.cases import ODD_SYSTEM
from sites.cases import ENDING, PLAIN, PYTHON, Case
from support.harness import BUILD, MPIEXEC, SECOND, Script, by_path, parse_csv, said, started

SCRIPT = """
from mpi4py import MPI
{}
MPI.COMM_WORLD.Barrier()
"""


class Ranks(Case):
    def test_ranks_without_the_shim_hold_nobody_up(self):
        for without in ["-u", "LD_PRELOAD"], ["-u", "NESTLOG_SITE_OUTPUT"], ["NESTLOG=off"]:
            self.assert_untouched(self.job("env", *without, PLAIN, ":", "-n", 2, PLAIN, ranks=1), "3\n")
        self.assertEqual(self.runs("ranks", "recorded_ranks"), [("3", "2")] * 3)
        self.assertEqual(list(self.site.glob("*.spool")), [])

    def test_the_launches_of_one_batch_job_keep_their_profiles(self):
        for ranks in 1, 2, 3:
            self.assert_untouched(self.job(PLAIN, ranks=ranks, env={"LSB_JOBID": "5"}), f"{ranks}\n")
        self.assertCountEqual(self.runs("job", "ranks"), [("5", "1"), ("5", "2"), ("5", "3")])

    def test_all_options_change_nothing(self):
        self.need_stacks()
        self.assert_untouched(self.job(PLAIN, options=["--all"]), "2\n")
        self.assertIn("heap/at_peak", self.convert("csv").partition("\n")[0])
        self.assertIn("sampled,wall-time", self.convert("facts-csv"))

    def test_the_users_settings_are_not_the_sites(self):
        theirs = {"NESTLOG_OUTPUT": "mine.xml", "NESTLOG_STACKS": "nonsense", "NESTLOG_SPOOL": "spool",
                  "NESTLOG_SYNC": "on"}
        self.assert_untouched(self.job(PLAIN, env=theirs), "2\n")
        self.assertEqual((self.files(), self.runs("ranks")), (["site"], [("2",)]))

    def test_the_kernels_totals_survive_the_save(self):
        self.job(PLAIN)
        self.assertNotIn("", self.runs("blocked_share", "no_core_share")[0])

    def test_a_program_with_the_address_sanitizer_starts(self):
        (self.folder / "checked.c").write_text("int main(void) { return 0; }")
        program = self.compile("gcc", "checked.c", "-fsanitize=address")
        self.assert_untouched(self.job("env", "ASAN_OPTIONS=detect_leaks=0", program, ranks=None), "")

    def test_petsc_sees_no_option_of_ours(self):
        program = self.program("petsc_solve", "needs PETSc")
        plain = self.run_here(program, "-options_view", "-options_left", ranks=2)
        self.assert_untouched(self.job(program, "-options_view", "-options_left"), plain.stdout)
        self.assertEqual(self.runs("program"), [("petsc_solve",)])


class Endings(Case):
    def test_a_job_that_is_ended_is_in_the_survey(self):
        process = self.start_until_ready(*self.in_site(MPIEXEC, "-n", 2, ENDING, "hang", "hunter2"))
        process.terminate()
        self.assertEqual(said(self.finish(process)), [])
        self.assertEqual(self.runs("program", "ranks", "ending"), [("ending", "2", "SIGTERM")])
        self.assertFalse([file for file in self.site.glob("*/*") if b"hunter2" in file.read_bytes()])

    def test_a_periodic_save_shows_a_running_job_and_goes_when_that_ends(self):
        process = self.start_until_ready(*self.in_site(MPIEXEC, "-n", 2, ENDING, "finish"),
                                         env={"LD_PRELOAD": ODD_SYSTEM, "ODD_SECONDS": "seconds"})
        (self.folder / "seconds").write_text("130")
        self.eventually(lambda: len(list(self.site.glob("*/*.spool"))) == 2)
        self.assertEqual(self.runs("recorded_ranks", "ending"), [("2", "unknown")])
        self.assertEqual(self.finish(process).stderr, "")
        self.assertEqual((self.runs("recorded_ranks", "ending"), list(self.site.glob("*.spool"))), ([("2", "")], []))

    def test_a_crash_keeps_its_status(self):
        result = self.job(ENDING, "crash", 0, ranks=None, status=-signal.SIGSEGV)
        self.assertEqual((said(result), self.runs("ending")), ([], [("SIGSEGV",)]))

    def test_an_exit_without_a_finalize_leaves_a_profile(self):
        result = self.job(ENDING, "exit", 0, ranks=None, status=7)
        self.assertEqual((said(result), self.files(), self.runs("program")), ([], ["site"], [("ending",)]))


class Marks(Case):
    """The program uses nestlog by itself."""

    def play_in_site(self, script, **env):
        (self.folder / "script").write_text("".join(script.lines))
        return self.job(self.player, "script", env=env)

    def test_it_gets_its_report_and_the_site_a_copy(self):
        script = started().call("solve", 0, SECOND).barrier().finalize().mpi_finalize()
        self.assert_untouched(self.play_in_site(script, NESTLOG_OUTPUT="run.csv,run.xml"), "")
        self.assertEqual(self.paths()["solve"]["calls"], "2")
        self.assertIn(' script"', self.read("run.xml"))
        self.assertEqual(by_path(parse_csv(self.convert("csv")))["solve"]["calls"], "2")
        self.assertIn("program,play,,0-1\n", self.convert("facts-csv"))

    def test_it_hears_its_own_warnings(self):
        result = self.play_in_site(started().end("never").finalize().mpi_finalize())
        self.assertIn("[Main Stage]", result.stderr)
        self.assertRegex("".join(said(result)), "never")

    def test_a_view_is_the_users_own(self):
        result = self.play_in_site(Script().mpi_init().call("solve", 0, SECOND).view("world").mpi_finalize())
        self.assertRegex(result.stderr, r"(?s)^play: 2 ranks.*\n  solve ")
        self.assertEqual(self.runs("ranks"), [("2",)])

    def test_a_linked_adapter_takes_the_sites_place(self):
        self.job(BUILD / "tests/adapters/plain_linked", env={"NESTLOG_OUTPUT": "run.csv"})
        self.assertEqual((self.calls()["MPI_Allreduce"], self.runs("ranks")), (2, []))


class Python(Case):
    def setUp(self):
        super().setUp()
        self.installed("/usr/lib/python3/dist-packages/mpi4py", "python3-mpi4py")

    def test_the_script_is_part_of_the_programs_name(self):
        for name in "sim.py", "mpi4py_bench.py":
            (self.folder / name).write_text(SCRIPT.format(""))
        commands = [(["-u", "-W", "ignore", self.folder / "sim.py"], "python3 sim.py"), (["-m", "sim"], "python3 sim"),
                    (["-uWignore", "-uX", "utf8", "-m", "mpi4py", "sim.py"], "python3 sim.py"),
                    (["-msim"], "python3 sim"),
                    (["mpi4py_bench.py"], "python3 mpi4py_bench.py"), (["-uc", SCRIPT.format("")], "python3")]
        for job, (words, _) in enumerate(commands):
            self.job(PYTHON, "-B", *words, "secret.py", ranks=None, env={"JOB_ID": str(job)})
        self.assertEqual(sorted(self.runs("job", "program")), [(str(job), name) for job,
                                                               (_, name) in enumerate(commands)])

    def test_a_script_that_imports_nestlog_late_gets_its_report(self):
        self.built("lib/nestlog/python/nestlog/_native.abi3.so")
        (self.folder / "sim.py").write_text(SCRIPT.format("import nestlog\nwith nestlog.event('solve'): pass"))
        self.job(PYTHON, "sim.py", env={"PYTHONPATH": str(BUILD / "lib/nestlog/python"), "NESTLOG_OUTPUT": "run.csv"})
        self.assertEqual((self.calls()["solve"], self.runs("ranks")), (2, [("2",)]))

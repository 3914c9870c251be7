"""The verb `nestlog run`."""
import re
import shutil
import signal

from adapters import profiled
from adapters.profiled import PROGRAMS
from support import harness
from support.harness import NESTLOG, said


class Run(profiled.Case):
    def environment(self, *flags, **env):
        listed = self.run_here(NESTLOG, "run", *flags, "env", "-0", env=env).stdout
        return dict(item.split("=", 1) for item in listed.split("\0")[:-1])

    def assert_refused(self, message, *arguments, command=NESTLOG):
        result = self.run_here(command, "run", *arguments, status=2)
        self.assertEqual((result.stdout, result.stderr.count("\n")), ("", 1))
        self.assertIn(message, result.stderr)

    def test_a_program_without_mpi_is_left_alone(self):
        result = self.profile("sh", "-c", 'cat; echo "$@" >&2; exit 5', "sh", "-o", "--sync", stdin=b"in", status=5)
        self.assertEqual((result.stdout, result.stderr, self.files()), ("in", "-o --sync\n", []))

    def test_the_program_takes_over_the_process(self):
        shell = self.run_here("sh", "-c", 'echo $$; exec "$0" run sh -c "echo \\$\\$"', NESTLOG)
        self.assertEqual(*shell.stdout.split())

    def test_the_table_of_descriptors_has_grown_before_there_are_threads(self):
        """A child's table is as large as its parent's open descriptors need, so the parent is a shell with few."""
        script = 'cat /proc/self/status; "$0" run cat /proc/self/status; true'
        plain, ours = re.findall(r"FDSize:\s+(\d+)", self.run_here("sh", "-c", script, NESTLOG).stdout)
        self.assertLess(int(plain), 200)
        self.assertGreater(int(ours), 200)

    def test_signals_are_left_alone(self):
        self.profile("sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)
        masks = "grep", "-E", "^Sig(Blk|Ign|Cgt)", "/proc/self/status"
        self.assertEqual(self.profile(*masks).stdout, self.run_here(*masks).stdout)

    def test_a_process_that_does_not_use_mpi_gets_no_library_but_the_shims(self):
        def libraries(result):
            return {line.rpartition("/")[2] for line in result.stdout.splitlines() if ".so" in line}
        maps = "cat", "/proc/self/maps"
        self.assertLessEqual(libraries(self.profile(*maps)) - libraries(self.run_here(*maps)),
                             {"libnestlog-mpi-preload.so", "libnestlog-petsc.so"})

    def test_a_program_that_never_starts_mpi_is_told_why_there_is_no_profile(self):
        self.assertEqual(said(self.profile("bash", "-c", "/bin/true; :", ranks=2)),
                         ["bash wrote no profile: it never called MPI_Init of a shared MPI"])

    def test_a_script_whose_child_writes_the_profile_is_not(self):
        self.assertEqual(self.profile("bash", "-c", '"$0"; :', PROGRAMS / "plain", ranks=2).stderr, "")

    def test_a_misspelt_variable_gets_the_nearest_name(self):
        slips = {"NESTLOG_OUPUT": "OUTPUT", "NESTLOG_METRIC": "METRICS", "nestlog_sync": "SYNC",
                 "NESTLOG_SPOOL_DIR": "SPOOL"}
        result = self.profile(PROGRAMS / "plain", ranks=2, env={**dict.fromkeys(slips, "1"), "NESTLOG_ROOT": "/opt"})
        self.assertEqual(said(result), sorted(f"{typed} is no setting, and is ignored; the nearest is NESTLOG_{meant}"
                                              for typed, meant in slips.items()))

    def debug_lines(self, *command, **options):
        lines = self.profile(*command, env={"NESTLOG_DEBUG": " Yes "}, **options).stderr
        return re.findall(r"(?m)^nestlog: debug: rank 1, process \d+: (.*)$", lines)

    def test_debugging_says_what_attached_and_who_owns_the_report(self):
        attached, *rest = self.debug_lines(self.built("bin/hello"), ranks=2)
        self.assertRegex(attached, "^the MPI adapter has attached, to (Open MPI|MPICH)")
        self.assertEqual(rest, ["the report belongs to the MPI adapter, on a communicator of size 2; open inits: 0",
                                "the report belongs to the MPI adapter, on a communicator of size 2; open inits: 1",
                                "the report is being written; open inits: 0", "the report is finished; open inits: 0"])

    def test_debugging_is_off_unless_it_is_on(self):
        self.assertEqual(self.profile(PROGRAMS / "plain", ranks=1, env={"NESTLOG_DEBUG": "0"}).stderr, "")
        self.assertEqual(said(self.profile(PROGRAMS / "plain", ranks=1, env={"NESTLOG_DEBUG": "loud"})),
                         ["NESTLOG_DEBUG=loud is ignored: it must be on or off"])

    def test_options_become_settings(self):
        settings = self.environment("-o", "a.xml", "--sync", "--spool", "a folder", NESTLOG_OUTPUT="b.xml")
        self.assertEqual({name: value for name, value in settings.items() if name.startswith("NESTLOG")},
                         {"NESTLOG_OUTPUT": "a.xml", "NESTLOG_SYNC": "1", "NESTLOG_SPOOL": "a folder"})

    def test_without_options_the_settings_stay(self):
        self.assertEqual(self.environment(NESTLOG_OUTPUT="b.xml")["NESTLOG_OUTPUT"], "b.xml")

    def test_a_preload_is_kept_and_comes_first(self):
        self.assertRegex(self.environment(LD_PRELOAD="libm.so.6")["LD_PRELOAD"], r"^libm.so.6:/.*libnestlog-mpi")

    def test_petsc_gets_the_option_that_the_user_has_left_free(self):
        if not (harness.BUILD / "lib/libnestlog-petsc.so").exists():
            self.skipTest("this build has no PETSc adapter")
        self.assertRegex(self.environment(PETSC_OPTIONS="-dll_prepend own.so")["PETSC_OPTIONS"],
                         r'^-dll_append ".*/libnestlog-petsc.so" -dll_prepend own.so$')

    def test_the_report_goes_to_stderr_by_default(self):
        result = self.run_here(NESTLOG, "run", PROGRAMS / "plain", ranks=2)
        self.assertEqual(result.stdout, "2\n")
        self.assertEqual(result.stderr.count("\n  MPI_Issend "), 1)

    def test_mistakes_are_one_line_and_the_program_does_not_run(self):
        self.assert_refused("PROGRAM")
        self.assert_refused("--fast", "--fast", "echo")
        self.assert_refused("--spool", "--spool")
        self.assert_refused("--spool needs", "--spool", "--", "echo")
        self.assert_refused("run.docx", "-o", "run.xml,run.docx", "echo")
        self.assert_refused("cannot run ./absent: No such file or directory", "./absent")
        self.assert_refused("cannot run absent: No such file or directory", "absent")
        (self.folder / "nearby").symlink_to(PROGRAMS / "plain")
        self.assert_refused("cannot run nearby: it is not on PATH; write ./nearby", "nearby")

    def test_help_has_an_example(self):
        self.assertIn("mpirun -n 4 nestlog run", self.run_here(NESTLOG, "run", "--help").stdout)

    def test_it_works_from_a_moved_prefix_with_a_space_through_a_link(self):
        (self.folder / "link").symlink_to(self.install("my prefix"))
        self.run_here("./link", "run", "-o", "run.csv", PROGRAMS / "plain", ranks=2)
        self.assertEqual(self.calls()["MPI_Allreduce"], 2)
        if (PROGRAMS / "petsc_solve").exists():
            self.run_here("./link", "run", "-o", "run.csv", PROGRAMS / "petsc_solve", ranks=2)
            self.assertEqual(self.calls()["Solving/KSPSolve"], 4)

    def test_a_command_without_its_libraries_says_so(self):
        self.assert_refused("libnestlog-mpi", "echo", command=shutil.copy(NESTLOG, self.folder))

    def test_a_prefix_that_the_loader_would_split_is_refused(self):
        self.assert_refused("':'", "echo", command=self.install("a:b"))

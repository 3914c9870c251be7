"""The verb `nestlog run`."""
import shutil
import signal

from adapters import profiled
from adapters.profiled import PROGRAMS
from support import harness
from support.harness import NESTLOG


class Run(profiled.Case):
    def environment(self, *flags, **env):
        listed = self.run_here(NESTLOG, "run", *flags, "env", "-0", env=env).stdout
        return dict(item.split("=", 1) for item in listed.split("\0")[:-1])

    def assert_refused(self, message, *arguments, command=NESTLOG):
        result = self.run_here(command, "run", *arguments, status=2)
        self.assertEqual((result.stdout, result.stderr.count("\n")), ("", 1))
        self.assertIn(message, result.stderr)

    def install(self, name):
        self.run_here("cmake", "--install", harness.BUILD, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / name) / "bin/nestlog"

    def test_a_program_without_mpi_is_left_alone(self):
        result = self.profile("sh", "-c", 'cat; echo "$@" >&2; exit 5', "sh", "-o", "--sync", stdin=b"in", status=5)
        self.assertEqual((result.stdout, result.stderr, self.files()), ("in", "-o --sync\n", []))

    def test_the_program_takes_over_the_process(self):
        shell = self.run_here("sh", "-c", 'echo $$; exec "$0" run sh -c "echo \\$\\$"', NESTLOG)
        self.assertEqual(*shell.stdout.split())

    def test_signals_are_left_alone(self):
        self.profile("sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)
        masks = "grep", "-E", "^Sig(Blk|Ign|Cgt)", "/proc/self/status"
        with_mpi = {"LD_PRELOAD": str(self.mpi_of(PROGRAMS / "plain"))}  # which may catch some as it loads
        self.assertEqual(self.profile(*masks).stdout, self.run_here(*masks, env=with_mpi).stdout)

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

    def test_a_program_of_the_other_mpi_family_is_told_so(self):
        own = self.mpi_of(PROGRAMS / "plain")
        has_mpich = "mpich" in own.name
        suffix, family = (".openmpi", "Open MPI") if has_mpich else (".mpich", "MPICH")
        if not shutil.which("mpicc" + suffix) or not own.is_relative_to("/usr/lib"):
            self.skipTest("needs Debian's two MPIs, whose own libraries can share a process")
        self.run_here("mpicc" + suffix, "-w", "-pthread", harness.SOURCE / "tests/adapters/plain.c", "-o", "other")
        result = self.run_here("mpiexec" + suffix, "-n", 1, NESTLOG, "run", "-o", "run.csv", "./other",
                               status=2 if has_mpich else 0)
        self.assertIn(f"the program uses {family}; build nestlog with that MPI", result.stderr)
        self.assertEqual((result.stdout, self.files()), ("" if has_mpich else "1\n", ["other"]))

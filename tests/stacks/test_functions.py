"""Sampled functions, and their names."""
import shutil

from stacks import sampled
from stacks.sampled import PROGRAMS, SOURCES, line_of
from support.harness import BUILD, NESTLOG, PYTHON, parse_folded, said, unsanitized

SERIAL = PROGRAMS / "serial"


class Functions(sampled.Case):
    def test_a_program_without_mpi_has_its_threads_inlined_functions_and_late_libraries(self):
        self.assertEqual(self.sample(SERIAL, PROGRAMS / "liblate.so").stderr, "")
        for path, seconds in {"main/heavy/inlined": 0.3, "main/hidden": 0.1, "main/late": 0.2, "worker": 0.3}.items():
            self.assert_spent(path, seconds)
        self.assert_row(self.paths()["worker"], kind="function", calls="", time_mean_ns=0)
        lines = self.lines("inlined")
        self.assertEqual(max(lines, key=lines.get), ("serial.c", line_of("serial.c", "the hot line")))
        self.assert_row(self.paths()["main/heavy/inlined"], samples=sum(samples for samples, _ in lines.values()))
        self.assertEqual(self.xml().find("nodes/node[@name='late']").get("category"), str(PROGRAMS / "liblate.so"))

    def test_code_without_a_frame_has_its_callers(self):
        self.sample(PROGRAMS / "leaves", ranks=1)
        self.assert_spent("main/in_leaf/leaf", 0.3)
        self.assert_spent("main/in_stubs", 0.3)
        self.assertGreater(int(self.paths()["main/asleep_in_leaf"]["blocked_ns"]), 0.25e9)
        self.assertNotRegex("\n".join(self.paths()), "not unwound.*/(leaf|leaves|linux-vdso)")

    def test_every_format_takes_functions_and_adds_up(self):
        self.sample(SERIAL)
        self.assert_valid()
        self.run_here(NESTLOG, "convert", "run.xml", "--threshold", "0",
                      "-o", "a.folded,a.txt,a.dot,petsc-xml:b.xml,a.csv")
        self.assertEqual(self.read("a.csv"), self.read("run.csv"))
        self.assertAlmostEqual(sum(parse_folded(self.read("a.folded")).values()),
                               int(self.paths()[""]["thread_time_mean_ns"]) / 1000, delta=1)
        self.assertRegex(self.read("a.txt"),  # one sample in a deep call halves the indent
                         r"(?s)\n( +)~main .*\n\1\1~heavy .*Most self time:.*heavy/inlined")
        compare = [NESTLOG, "diff", "run.xml", "run.xml", "-o", "csv:-"]
        self.assertIn("main/heavy", self.run_here(*compare).stdout)
        self.assertNotIn("heavy", self.run_here(*compare, "--no-functions").stdout)

    def stripped(self):
        self.run_here("objcopy", "--only-keep-debug", SERIAL, "serial.debug")
        self.run_here("objcopy", "--strip-all", "--add-gnu-debuglink=serial.debug", SERIAL, "serial")
        return self.folder / "serial"

    def test_a_separate_debug_file_is_found(self):
        self.sample(self.stripped(), env={"DEBUGINFOD_URLS": "file:///nowhere", "DEBUGINFOD_VERBOSE": "1"})
        self.assert_spent("main/heavy/inlined", 0.3)

    def test_a_function_without_a_symbol_goes_by_its_start(self):
        program = self.stripped()
        (self.folder / "serial.debug").unlink()
        result = self.sample(program, env={"DEBUGINFOD_URLS": "file:///nowhere", "DEBUGINFOD_VERBOSE": "1"})
        self.assertEqual(result.stderr, "")
        starts = {line.split()[-1]: line.split()[0] for line in self.run_here("nm", SERIAL).stdout.splitlines()}
        self.assert_spent(f"main/serial+{int(starts['hidden'], 16):#x}", 0.1)
        self.assert_spent("worker", 0.3)

    def test_a_library_that_is_rebuilt_during_the_run_lends_no_names(self):
        shutil.copy(PROGRAMS / "liblate.so", self.folder)
        script = ("import ctypes, os, shutil, sys; ctypes.CDLL('./liblate.so').late(); os.unlink('liblate.so');"
                  "shutil.copy(sys.argv[1], 'liblate.so')")
        line, = said(self.sample(PYTHON, "-c", script, SERIAL))
        self.assertRegex(line, "liblate.so have no names: it is no longer the build that ran")
        self.assertTrue(any("/liblate.so+0x" in path for path in self.paths()))

    @unsanitized
    def test_fortran_has_its_modules(self):
        compiler = shutil.which("gfortran") or self.skipTest("needs gfortran")
        self.sample(self.compile(compiler, SOURCES / "solver.f90", "-O2", "-fno-inline"))
        self.assert_spent(next(path for path in self.paths() if path.endswith("/relaxation::smooth")), 0.3)

    def test_a_program_that_takes_the_signal_gets_its_own_and_is_still_sampled(self):
        script = ("import ctypes, signal, sys; got = []; signal.signal(signal.SIGWINCH, lambda *_: got.append(1));"
                  "ctypes.CDLL(sys.argv[1]).late(); signal.raise_signal(signal.SIGWINCH); print(got)")
        result = self.sample(PYTHON, "-c", script, PROGRAMS / "liblate.so")
        self.assertEqual((result.stdout, said(result)), ("[1]\n", []))
        self.assert_spent(next(path for path in self.paths() if path.endswith("/late")), 0.2)

    @unsanitized
    def test_so_is_one_that_takes_it_before_all_else(self):
        self.assertEqual(said(self.sample(PROGRAMS / "signals", "handle")), [])
        self.assert_spent("main", 0.3)

    @unsanitized
    def test_and_one_that_asks_for_its_action_as_the_timer_fires(self):
        self.assertEqual(said(self.sample(PROGRAMS / "signals", "ask")), [])
        self.assert_spent("main", 0.3)

    def test_what_cannot_be_sampled_is_a_share_with_its_cause(self):
        for scene, cause in {"take": "the program took SIGWINCH", "block": "the program blocked SIGWINCH",
                             "refuse": "the system refused a timer"}.items():
            self.sample(PROGRAMS / "signals", scene)
            self.assertRegex(self.run_here(NESTLOG, "show", "run.xml", env={"COLUMNS": "1000"}).stdout,
                             rf"ms of the threads' time \([\d.]+% of the run, rank 0\) could not be sampled: {cause}")

    @unsanitized
    def test_a_thread_in_which_the_c_library_blocks_signals_keeps_its_timer(self):
        self.assertEqual(said(self.sample(PROGRAMS / "signals", "pause")), [])

    def test_a_handler_that_passes_the_signal_on_does_no_harm(self):
        self.assertEqual(self.sample(PROGRAMS / "signals", "chain").stdout, "done\n")

    def test_a_thread_that_waits_for_any_signal_gets_none_of_ours(self):
        self.assertEqual(self.sample(PROGRAMS / "signals", "wait").stdout, "0 strays\n")

    def test_the_finalize_of_a_marked_program_without_mpi_still_writes(self):
        script = ("import ctypes, os, sys; nestlog = ctypes.CDLL(sys.argv[1]); nestlog.nestlog_init(None);"
                  "nestlog.nestlog_finalize(); os._exit(0)")
        self.sample(PYTHON, "-c", script, BUILD / "lib/libnestlog.so")
        self.assertIn("run.xml", self.files())

    def test_a_bad_rate_is_named(self):
        result = self.profile(PROGRAMS / "callers", ranks=1, env={"NESTLOG_STACKS": "1e9"})
        self.assertEqual(said(result),
                         ["NESTLOG_STACKS=1e9 is ignored: it must be on, off, or from 2 to 10000 samples a second"])
        self.assertNotIn("samples", self.paths()[""])

"""`nestlog run --python-functions`."""
from python import scripts
from support.harness import SANITIZERS, said

RUN = ["--python-functions"]


class Functions(scripts.Case):
    def functions(self, code, **options):
        """Leaves out the imports and the exit."""
        found = self.timed(code, run=RUN, **options)
        return {path: figures for path, figures in found.items() if not path.startswith(("import", "Python's exit"))}

    def test_own_functions_are_events_and_installed_ones_are_not(self):
        self.write("solver.py", """
            import json
            from clock import spend
            class Grid:
                def sweep(self):
                    json.dumps([(lambda: spend(10))() for _ in range(2)])
            """)
        self.assertEqual(self.functions("""
            import solver
            def main():
                spend(1)
                solver.Grid().sweep()
            main()
            """), {"main": (1, 21), "main/solver.Grid.sweep": (1, 20)})

    def test_a_setting_adds_installed_modules(self):
        code = "import json, colorsys\njson.loads('1'), json.dumps(1), colorsys.rgb_to_hsv(0, 0, 0)"
        self.assertLessEqual({"json.loads", "json.loads/json.decoder.JSONDecoder.decode", "colorsys.rgb_to_hsv"},
                             set(self.functions(code, env={"NESTLOG_PYTHON_MODULES": "json, color*"})))

    def test_an_unmarked_script_has_its_imports_and_its_exit(self):
        self.write("solver.py", "import colorsys\n")
        self.write("site-packages/package.py", "import bisect\n")
        self.script("import solver, package", run=RUN, env={"PYTHONPATH": str(self.installed_packages)})
        self.assertEqual(self.calls(), {"import solver": 1, "import solver/import colorsys": 1, "import package": 1,
                                        "Python's exit": 1})

    def test_generators_and_exceptions_leave_and_enter(self):
        self.assertEqual(self.functions("""
            def produce():
                try:
                    spend(1)
                    yield
                except KeyError:
                    spend(2)
                    fail()
            def fail():
                spend(4)
                raise OSError
            items = produce()
            next(items)
            spend(100)
            try:
                items.throw(KeyError)
            except OSError:
                spend(100)
            """), {"produce": (2, 7), "produce/fail": (1, 4)})

    def test_marks_go_in_the_same_tree(self):
        self.assertEqual(self.functions("""
            @nestlog.stage("solving")
            def solve():
                with nestlog.event("inner"):
                    step()
            def step(): spend(3)
            solve()
            """), {"solving": (1, 3), "solving/inner": (1, 3), "solving/inner/step": (1, 3)})

    def test_threads_are_recorded(self):
        self.functions("import threading\ndef work(): spend(2)\nthreading.Thread(target=work).start()")
        self.assert_row(self.paths()["work"], time_mean_ns=0, thread_time_mean_ns=2)

    def test_the_deepest_recursion_ends_as_it_would(self):
        self.script("""
            import sys
            sys.setrecursionlimit(1500)
            def down(): down()
            def after(): pass
            try:
                down()
            except RecursionError:
                after()
            """, run=RUN)
        self.assertEqual(self.calls()["after"], 1)

    def test_the_program_has_the_path_and_the_sitecustomize_that_it_would_have(self):
        self.write("site-packages/sitecustomize.py", "print('theirs')\n")
        code = "import sys, sitecustomize\nprint(sys.path, sitecustomize.__file__)"
        env = {"PYTHONPATH": str(self.installed_packages)}
        self.assertEqual(self.script(code, run=RUN, env=env).stdout, self.script(code, env=env).stdout)

    def test_a_python_that_runs_none_of_the_users_code_reports_nothing(self):
        result = self.start("-m", "json.tool", run=RUN, stdin=b"1")
        self.assertEqual((result.stdout, self.outputs()), ("1\n", []))

    def test_a_child_leaves_its_streams_and_the_outputs_name_to_its_parent(self):
        self.write("app.py", """
            import subprocess, sys
            def parent():
                child = [sys.executable, "-c", "def child(): print(1)\\nchild()"]
                print(subprocess.run(child, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout)
            parent()
            """)
        self.assertEqual(self.start("app.py", run=["--python-functions", "-o", "run.csv"]).stdout, "b'1\\n'\n")
        child, = self.folder.glob("run.*.csv")
        self.assertEqual(["parent" in self.paths(), "child" in self.paths(child.name)], [True, True])
        result = self.start("app.py", run=["--python-functions"], env={"NESTLOG_OUTPUT": ""})
        child, = self.folder.glob("nestlog.*.txt")
        self.assertEqual((result.stdout, " parent " in result.stderr, " child " in child.read_text()),
                         ("b'1\\n'\n", True, True))

    def test_a_subinterpreter_runs_in_silence(self):
        result = self.script("""
            try:
                import _interpreters as interpreters
            except ImportError:
                import _xxsubinterpreters as interpreters
            def after(): pass
            other = interpreters.create()
            interpreters.run_string(other, "def inner(): print(1, flush=True)\\ninner()")
            interpreters.destroy(other)
            after()
            """, run=RUN)
        self.assertEqual((result.stdout, result.stderr, self.calls()["after"]), ("1\n", "", 1))

    def test_it_says_when_its_own_cost_is_much_of_the_run(self):
        code = scripts.PREAMBLE + "def tiny(): pass\nfor _ in range(100_000): tiny()\nspend({})"
        line, = said(self.script(code.format(30_000_000), run=RUN))
        self.assertRegex(line, r"^--python-functions itself takes about 1\d\.\d ms .* --stacks alone gives the true")
        self.assertEqual(said(self.script(code.format(300_000_000), run=RUN)), [])

    def test_it_says_that_it_cannot_follow_greenlets(self):
        self.write("site-packages/greenlet.py", "")
        line, = said(self.script("import greenlet", run=RUN))
        self.assertIn("greenlets", line)

    def test_a_thread_that_c_started_is_recorded_or_mentioned(self):
        result = self.script("""
            import ctypes, sys
            def work(_): pass
            libc, thread = ctypes.CDLL(None), ctypes.c_ulong()
            start = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(work)
            libc.pthread_create(ctypes.byref(thread), None, start, None), libc.pthread_join(thread, None)
            print(sys.version_info >= (3, 12))
            """, run=RUN)
        has_hook = result.stdout == "True\n"
        self.assertEqual(("work" in self.paths(), "did not start (once" in result.stderr), (has_hook, not has_hook))

    def test_mpi_calls_fall_under_the_functions(self):
        self.need("mpi4py")
        result = self.script("""
            def start():
                from mpi4py import MPI
                return MPI.COMM_WORLD
            def meet(comm): comm.Barrier()
            meet(start())
            """, run=RUN, ranks=2, timeout=60)
        self.assertEqual((said(result), self.calls()["start"], self.calls()["meet/MPI_Barrier"]), ([], 2, 2))


class FunctionsOnConda(scripts.OnConda, Functions):
    """Through sys.monitoring."""


class FreeThreaded(scripts.Case):
    def interpreter(self):
        return self.conda("free-threaded") / "bin/python", None

    def test_a_marked_script_runs_and_is_told_in_one_line(self):
        result = self.script("""
            import nestlog
            @nestlog.event
            def work(): nestlog.counter("cells").add(1), nestlog.flops(1), print("done")
            with nestlog.stage("solve"): work()
            """)
        self.assertEqual((result.stdout, result.stderr),
                         ("done\n", "nestlog: the marks of this Python are not recorded: it is free-threaded\n"))


class Petsc4py(scripts.Case):
    CODE = """
        import nestlog, petsc4py
        petsc4py.init()
        from petsc4py import PETSc
        def measure(vector):
            with nestlog.event("norm"):
                vector.norm()
        vector = PETSc.Vec().createMPI(8)
        vector.setRandom()
        measure(vector)
        """

    def test_its_events_fall_under_the_functions(self):
        self.need("petsc4py")
        self.assertEqual(said(self.script(self.CODE, run=RUN, ranks=2, timeout=60)), [])
        self.assertEqual(self.calls()["measure/norm/VecNorm/MPI_Allreduce"], 2)

    def test_its_ranks_are_merged_without_nestlog_run(self):
        self.need("petsc4py")
        self.assertEqual(said(self.script(self.CODE, ranks=2, timeout=60)), [])
        self.assertEqual(self.calls(), {"norm": 2})


class Petsc4pyOnConda(Petsc4py):
    def interpreter(self):
        prefix = self.conda("openmpi")
        return prefix / "bin/python", prefix / "bin/mpiexec"


class Dolfinx(scripts.Case):
    def test_an_unmarked_solver_is_explained(self):
        self.need("dolfinx")
        if SANITIZERS:
            self.skipTest("needs a build without sanitizers, whose libraries DOLFINx's compiler can load")
        result = self.start(scripts.HERE / "dolfinx_poisson.py", run=RUN, ranks=2,
                            env={"XDG_CACHE_HOME": str(self.folder)})
        self.assertEqual((result.stdout, said(result)), ("0.500\n", []))
        self.assertEqual([self.calls()[path] for path in ("import dolfinx", "make_space", "solve/KSPSolve")], [2, 2, 2])

"""Python's frames under --stacks. A call on a file is timed and not sampled, so it gives exact paths and lines."""
import os
import random
import shutil
import textwrap
from pathlib import Path

from stacks import sampled
from support.harness import BUILD, NESTLOG, SECOND, parse_csv, said

TOOLS = """
import os, time
sink = os.open("sink", os.O_WRONLY | os.O_CREAT)
def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: sum(range(1000))
"""


class Case(sampled.Case):
    def interpreter(self):
        return self.installed("/usr/bin/python3", "python3")

    def setUp(self):
        super().setUp()
        self.python = self.interpreter()
        self.put("tools.py", TOOLS)

    def put(self, name, code):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(textwrap.dedent(code).removeprefix("\n"), encoding="utf-8")

    def need(self, module):
        if self.run_here(self.python, "-c", f"import {module}", status=None).returncode:
            self.skipTest(f"needs {module} for {self.python}")

    def script(self, code, *before, flags=(), env=None, **options):
        self.put("app.py", code)
        env = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": str(BUILD / "lib/nestlog/python"), **(env or {})}
        return self.sample(self.python, *before, "app.py", flags=["--io", "-o", "lines-csv:lines.csv", *flags], env=env,
                           **options)

    def callers(self, call="write()"):
        """Of each path of this call: its calls."""
        return {path.removesuffix(f"/{call}"): int(row["calls"]) for path, row in self.paths().items()
                if path.endswith(f"/{call}")}

    def by_line(self, column, file="app.py"):
        sums = {}
        for row in parse_csv(self.read("lines.csv")):
            if Path(row["file"]).name == file and int(row[column]):
                sums[int(row["line"])] = sums.get(int(row["line"]), 0) + int(row[column])
        return sums

    def calls_by_line(self):
        """Without the calls on files that an import makes."""
        source = self.read("app.py").split("\n")
        return {line: calls for line, calls in self.by_line("mpi_calls").items() if "import " not in source[line - 1]}

    def assert_spent_in(self, ending, seconds):
        """The one path that ends so."""
        path, = (path for path in self.paths() if f"/{path}".endswith(f"/{ending}"))
        self.assert_spent(path, seconds)


class AnyVersion:
    def test_functions_are_named_as_events_would_be(self):
        self.put("pack/größe.py", """
            import os, tools
            os.write(tools.sink, b"x")
            class Grid:
                def sweep(self): os.write(tools.sink, b"x")
                def 求解(self): (lambda: self)(), os.write(tools.sink, b"x")
                @classmethod
                def make(cls): os.write(tools.sink, b"x")
            class Fine(Grid): pass
            """)
        self.script("""
            import os, tools
            from pack.größe import Fine
            def main():
                Fine().sweep(), Fine().求解(), Fine.make()
                sum(os.write(tools.sink, b"x") for _ in range(3))
                sorted([1, 2], key=lambda _: os.write(tools.sink, b"x"))
            main()
            """)
        self.assertEqual(self.callers(), {
            "__main__/import pack.größe": 1, "__main__/main": 5, "__main__/main/pack.größe.Grid.sweep": 1,
            "__main__/main/pack.größe.Grid.求解": 1, "__main__/main/pack.größe.Grid.make": 1})
        self.assertEqual(self.calls_by_line(), {5: 3, 6: 2})

    def test_every_line_is_right_however_far_it_is_from_the_last(self):
        chance = random.Random(27)
        lines, expected = ["import os, tools", "def main():"], {}
        for _ in range(150):
            lines += [""] * chance.choice([0, 0, 1, 2, 3, 40, 300, 5000])
            lines.append("    x = [" + "str(1), " * chance.choice([0, 1, 200]) + "]")
            calls = chance.randint(1, 3)
            lines += [f"    for _ in range({calls}):", "        os.write(tools.sink, b'x')"]
            expected[len(lines)] = calls
        self.script("\n".join([*lines, "main()"]))
        self.assertEqual(self.calls_by_line(), expected)

    def test_generators_and_coroutines_stand_under_what_resumes_them(self):
        self.script("""
            import os, tools
            def produce():
                while True: yield os.write(tools.sink, b"x")
            async def inner(): os.write(tools.sink, b"x")
            async def outer(): await inner()
            def first(items): next(items)
            def second(items):
                for _ in zip(range(2), items): pass
            def drive():
                try: outer().send(None)
                except StopIteration: pass
            items = produce()
            first(items), second(items), drive()
            """)
        self.assertEqual(self.callers(), {"__main__/first/produce": 1, "__main__/second/produce": 2,
                                          "__main__/drive/outer/inner": 1})

    def test_code_that_takes_the_place_of_other_code_has_its_own_name(self):
        for i in range(8):
            self.put(f"case{i}/settings.py", "import os, tools\nos.write(tools.sink, b'x')")
        self.script("""
            import os, runpy, tools
            for i in range(20):
                names = {"os": os, "sink": tools.sink}
                exec(f"def kernel{i % 10}(): os.write(sink, b'x')", names)
                names.pop(f"kernel{i % 10}")()
            for i in range(8): runpy.run_path(f"case{i}/settings.py")
            """)
        self.assertEqual(self.callers(), {"__main__/settings.py": 8, **{f"__main__/kernel{i}": 2 for i in range(10)}})
        files = {row["file"] for row in parse_csv(self.read("lines.csv")) if row["name"] == "settings.py"}
        self.assertEqual(files, {f"case{i}/settings.py" for i in range(8)})

    def test_a_deep_recursion_keeps_its_innermost_frames(self):
        self.script("""
            import os, tools
            def down(depth): return down(depth - 1) if depth else (tools.spin(0.2), os.write(tools.sink, b"x"))
            down(600)
            """)
        spinning = [row for path, row in self.paths().items() if path.endswith("/down/tools.spin")]
        self.assertGreater(sum(int(row["time_mean_ns"]) for row in spinning), 0.1 * SECOND)
        self.assertNotIn("__libc_start", " ".join(self.paths()))
        self.assertRegex(" ".join(self.callers()), r"^\(not unwound\)(/down)+$")

    def test_samples_go_to_the_function_and_the_line_on_every_thread(self):
        result = self.script("""
            import ctypes, threading, time, tools
            def on_python_thread(): tools.spin(0.2)
            def on_native_thread(_): tools.spin(0.2)
            def nap(): time.sleep(0.3)
            def native():
                end = time.thread_time() + 0.2
                while time.thread_time() < end: libc.memfrob(bytes(1 << 20), ctypes.c_size_t(1 << 20))
            thread = threading.Thread(target=on_python_thread)
            thread.start(), thread.join()
            libc, id = ctypes.CDLL(None), ctypes.c_ulong()
            start = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(on_native_thread)
            libc.pthread_create(ctypes.byref(id), None, start, None), libc.pthread_join(id, None)
            nap()
            native()
            """)
        self.assertEqual(said(result), [])
        self.assert_spent_in("on_python_thread/tools.spin", 0.2)
        self.assert_spent("on_native_thread/tools.spin", 0.2)
        self.assert_spent("__main__/native/memfrob", 0.2)
        self.assertGreater(int(self.paths()["__main__/nap"]["blocked_ns"]), 0.15 * SECOND)
        self.assertGreater(min(self.by_line("time_ns")[line] for line in (4, 7)), 0.1 * SECOND)
        self.assertEqual([path for path in self.paths() if path.startswith("__main__") and "/_Py" in path], [])


class Debian(AnyVersion, Case):
    def test_a_mark_keeps_its_path_and_has_the_lines_of_its_function(self):
        self.script("""
            import nestlog, os, tools
            def save(): os.write(tools.sink, b"x")
            def main():
                with nestlog.event("output"):
                    os.write(tools.sink, b"x")
                    save()
                    tools.spin(0.2)
            main()
            """)
        self.assertEqual(self.callers(), {"output": 1, "output/save": 1})
        self.assertEqual(self.calls_by_line(), {2: 1, 5: 1})
        self.assert_spent("output/tools.spin", 0.2)

    def test_an_mpi_call_stands_under_its_function_and_its_line_has_its_time(self):
        self.need("mpi4py")
        self.script("""
            from mpi4py import MPI
            def meet():
                MPI.COMM_WORLD.Barrier()
                for _ in range(2):
                    MPI.COMM_WORLD.Barrier()
            def again(): meet()
            meet(), again()
            """, ranks=2)
        self.assertEqual({path: calls for path, calls in self.callers("MPI_Barrier").items() if "meet" in path},
                         {"__main__/meet": 6, "__main__/again/meet": 6})
        self.assertEqual([self.calls_by_line()[line] for line in (3, 5)], [4, 8])
        barriers_ns = sum(2 * int(self.paths()[f"__main__/{path}/MPI_Barrier"]["time_mean_ns"])
                          for path in ("meet", "again/meet"))
        self.assertGreaterEqual(self.by_line("time_ns")[3] + self.by_line("time_ns")[5], barriers_ns - 2)
        self.assertRegex(self.run_here(NESTLOG, "show", "run.xml", "--lines", "--threshold", 0).stdout,
                         r"% +3 \|     MPI.COMM_WORLD.Barrier\(\)")

    def test_petscs_events_stand_under_their_functions(self):
        self.need("petsc4py.PETSc")
        self.script("""
            from petsc4py import PETSc
            def measure(vector): vector.setRandom(), vector.norm()
            def twice(vector): measure(vector), measure(vector)
            vector = PETSc.Vec().createMPI(8)
            measure(vector), twice(vector)
            """, ranks=2)
        self.assertEqual(self.callers("VecNorm"), {"__main__/measure": 2, "__main__/twice/measure": 4})
        self.run_here(NESTLOG, "convert", "run.xml", "--no-functions", "-o", "events.csv")
        self.assertEqual(self.paths("events.csv")["VecNorm/MPI_Allreduce"]["calls"], "6")

    def test_the_steps_are_those_of_the_line_with_the_most(self):
        self.need("petsc4py.PETSc")
        self.script("""
            from petsc4py import PETSc
            vector = PETSc.Vec().createSeq(8)
            vector.setRandom()
            for _ in range(5): vector.setRandom()
            """, flags=["-o", "steps-csv:steps.csv"], env={"NESTLOG_STEP": "VecSetRandom"})
        self.assertEqual(len(parse_csv(self.read("steps.csv"))), 5)

    def test_a_report_keeps_lapack_and_gives_its_time_to_the_users_line(self):
        self.need("numpy")
        self.script("""
            import numpy, time
            matrix = numpy.random.rand(150, 150)
            def decompose():
                end = time.thread_time() + 0.4
                while time.thread_time() < end: numpy.linalg.svd(matrix)
            decompose()
            """, env={"OPENBLAS_NUM_THREADS": "1"})
        self.assertRegex(self.run_here(NESTLOG, "show", "run.xml").stdout,
                         r"~decompose .*\n +~numpy.linalg.\w+.svd .*\n +~dgesdd_? ")
        self.assertGreater(self.by_line("time_ns")[5], 0.2 * SECOND)

    def test_an_installed_package_has_lines_only_if_it_is_listed_or_is_the_program(self):
        self.put("site-packages/solver.py", "import os, tools\ndef solve(): os.write(tools.sink, b'x')\nsolve()")
        env = {"PYTHONPATH": f"{self.folder}:{self.folder / 'site-packages'}"}
        for before, setting, is_own in ([], "", False), ([], "sol*", True), (["-m", "solver"], "", True):
            self.script("import solver", *before, env={**env, "NESTLOG_PYTHON_MODULES": setting})
            self.assertEqual(2 in self.by_line("time_ns", "solver.py"), is_own, (before, setting))

    def test_a_command_has_lines_and_a_generated_method_gives_its_time_to_its_caller(self):
        code = """import dataclasses, functools, os, tools
            def save(): os.write(tools.sink, b"x")
            @dataclasses.dataclass
            class Saved: size: int = dataclasses.field(default_factory=functools.partial(os.write, tools.sink, b"x"))
            save()
            Saved()"""
        self.script("", "-c", code.replace("\n            ", "\n"))
        timed = {(row["name"], row["line"]) for row in parse_csv(self.read("lines.csv")) if int(row["time_ns"])}
        self.assertLessEqual({("save", "2"), ("__main__", "6")}, timed)

    def test_greenlets_do_not_nest(self):
        self.need("greenlet")
        self.script("""
            import greenlet, os, tools
            def short_job():
                for _ in range(4): os.write(tools.sink, b"x"), tools.spin(0.04), b.switch()
            def long_job():
                for _ in range(4): os.write(tools.sink, b"x"), tools.spin(0.08), a.switch()
            a, b = greenlet.greenlet(short_job), greenlet.greenlet(long_job)
            a.switch()
            """)
        self.assertEqual(self.callers(), {"short_job": 4, "long_job": 4})
        self.assert_spent("long_job/tools.spin", 0.32)

    def test_a_source_that_has_changed_since_says_so(self):
        self.script("import os, tools\nos.write(tools.sink, b'x')")
        show = [NESTLOG, "show", "run.xml", "--lines", "--threshold", 0]
        self.assertNotIn("has changed", self.run_here(*show).stdout)
        self.put("app.py", "import os\n\nos.write(1, b'x')")
        self.assertIn("app.py has changed", self.run_here(*show).stdout)

    def claim_version(self, minor):
        """A copy of the interpreter whose Py_Version says so, and which else is as it was."""
        copy = self.folder / "python3"
        shutil.copy(os.path.realpath(self.python), copy)
        version = int(self.run_here(self.python, "-c", "import sys; print(sys.hexversion)").stdout)
        symbols = [line.split() for line in self.run_here("readelf", "-W", "--dyn-syms", copy).stdout.splitlines()]
        addresses = [int(words[1], 16) for words in symbols if words[-1:] == ["Py_Version"] and words[-2] != "UND"]
        if not addresses:
            self.skipTest(f"needs a Python of 3.11 or later that is linked statically, and {self.python} is none")
        parts = [line.split() for line in self.run_here("readelf", "-Wl", copy).stdout.splitlines() if " LOAD " in line]
        offset = max(int(words[1], 16) + addresses[0] - int(words[2], 16) for words in parts
                     if 0 <= addresses[0] - int(words[2], 16) < int(words[4], 16))
        with open(copy, "r+b") as file:
            file.seek(offset)
            file.write((version & ~0xff0000 | minor << 16).to_bytes(4, "little"))
        self.python = copy

    def test_an_unknown_version_gets_native_frames_and_one_line(self):
        self.claim_version(99)
        result = self.script("import tools\ntools.spin(0.1)", env={"PYTHONHOME": "/usr"})
        self.assertEqual(said(result), ["the program's Python is not one of 3.10 to 3.14 (once, rank 0); stacks have "
                                        "the interpreter's functions in place of Python's"])
        self.assertIn("_PyEval_EvalFrameDefault", " ".join(self.paths()))

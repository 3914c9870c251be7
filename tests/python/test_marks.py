"""Events, stages and metrics in one process."""
import signal

from python import scripts


class Marks(scripts.Case):
    def test_they_nest_and_hold_amounts_and_passes(self):
        self.assertEqual(self.timed("""
            written, held = nestlog.counter("io/written", "B"), nestlog.gauge("held")
            nestlog.set_metadata("mesh", "coarse")
            with nestlog.stage("solve"):
                for step in 1, 2:
                    nestlog.iteration()
                    spend(1)
                    with nestlog.event("assemble"):
                        spend(10)
                        nestlog.flops(2e6), written.add(step), held.add(step)
            with nestlog.event("halo", category="mpi"):
                spend(5)
            """), {"solve": (1, 22), "solve/assemble": (2, 20), "halo": (1, 5)})
        self.assert_row(self.paths()["solve"], kind="stage", iterations=2, flops=4000000, held=2, **{"io/written": 3})
        self.assertEqual(self.xml().find(".//node[@name='halo']").get("category"), "mpi")
        self.assertEqual(self.xml().find(".//fact[@name='mesh']").get("value"), "coarse")

    def test_a_decorated_function_is_still_itself(self):
        self.assertEqual(self.timed("""
            import inspect, pickle
            @nestlog.event("down")
            def count(n, *, step=1):
                "Counts."
                spend(1)
                return n and 1 + count(n - step)
            class Solver:
                @nestlog.stage
                def solve(self): return self.size()
                @nestlog.event
                @staticmethod
                def size(): return 7
            assert (count(1), count.__doc__, str(inspect.signature(count))) == (1, "Counts.", "(n, *, step=1)")
            assert pickle.loads(pickle.dumps(count)) is count and Solver().solve() == 7
            """), {"down": (1, 2), "down/down": (1, 1), "Solver.solve": (1, 0), "Solver.solve/Solver.size": (1, 0)})

    def test_an_exception_and_an_exit_stack_close_them(self):
        self.assertEqual(self.timed("""
            import contextlib
            with contextlib.suppress(KeyError), nestlog.event("a"), contextlib.ExitStack() as stack:
                stack.enter_context(nestlog.event("b"))
                spend(3)
                raise KeyError
            spend(100)
            """), {"a": (1, 3), "a/b": (1, 3)})

    def test_a_generator_has_its_own_time_and_not_its_consumers(self):
        self.assertEqual(self.timed("""
            @nestlog.event("produce")
            def produce():
                with nestlog.event("held"):
                    for item in 1, 2:
                        spend(10)
                        yield item
            for item in produce():
                with nestlog.event("consume"):
                    spend(100)
            """), {"produce": (3, 20), "produce/held": (3, 20), "consume": (2, 200)})

    def test_a_generator_is_sent_to_thrown_into_and_closed(self):
        self.assertEqual(self.timed("""
            @nestlog.event
            def echo():
                try:
                    try:
                        yield (yield)
                    except KeyError as error:
                        return (yield error.args[0])
                finally:
                    spend(1)
            def outer(): yield (yield from echo())
            whole, cut = outer(), echo()
            assert [next(whole), whole.send(5), whole.throw(KeyError(6)), whole.send(7)] == [None, 5, 6, 7]
            next(cut), cut.close()
            """), {"echo": (6, 2)})

    def test_coroutines_that_take_turns_have_their_own_time(self):
        self.assertEqual(self.timed("""
            import asyncio
            async def work(ns):
                with nestlog.event("held"):
                    spend(ns)
                    await asyncio.sleep(0)
                    spend(ns)
                return ns
            async def main():
                assert await asyncio.gather(nestlog.event("a")(work)(25), nestlog.event("b")(work)(10)) == [25, 10]
                doomed = asyncio.ensure_future(nestlog.event("cancelled")(work)(1))
                await asyncio.sleep(0)
                doomed.cancel()
            asyncio.run(main())
            """), {"a": (2, 50), "a/held": (2, 50), "b": (2, 20), "b/held": (2, 20),
                   "cancelled": (2, 1), "cancelled/held": (2, 1)})

    def test_an_asynchronous_generator_has_its_own_time(self):
        self.assertEqual(self.timed("""
            import asyncio
            @nestlog.event
            async def items():
                try:
                    await asyncio.sleep(0)
                    spend(10)
                    yield (yield 1)
                finally:
                    await asyncio.sleep(0)
                    spend(1)
            async def main():
                async for item in items():
                    spend(100)
                cut = items()
                assert [await cut.asend(None), await cut.asend(2)] == [1, 2]
                await cut.aclose()
            asyncio.run(main())
            """), {"items": (10, 22)})

    def test_marks_that_cross_keep_the_time_of_each_name(self):
        self.assertEqual(self.timed("""
            def holding():
                with nestlog.event("a"):
                    spend(1)
                    yield
            held = holding()
            next(held)
            with nestlog.event("b"):
                spend(10)
                next(held, None)
                spend(100)
            """), {"a": (1, 11), "a/b": (1, 10), "b": (1, 100)})

    def test_a_thread_records_under_the_stage(self):
        self.timed("""
            import threading
            with nestlog.stage("solve"):
                worker = threading.Thread(target=nestlog.event("kernel")(spend), args=[5])
                worker.start(), worker.join()
            """)
        self.assert_row(self.paths()["solve/kernel"], time_mean_ns=0, thread_time_mean_ns=5)

    def test_a_reset_forgets_the_warm_up(self):
        self.assertEqual(self.timed("""
            for ns in 100, 1:
                nestlog.reset()
                with nestlog.event("step"):
                    spend(ns)
            """), {"step": (1, 1)})

    def test_bad_arguments_raise(self):
        result = self.script("""
            import nestlog
            nestlog.counter("taken")
            for call in ["event('')", "event('a\\\\0')", "event(3)", "event([])", "event()", "event('a', 'b')",
                         "stage('a', kind='b')", "event('a')(int)", "Mark()", "gauge('taken')", "flops('3')",
                         "init(0)", "view(outputs='absent/run.xml')"]:
                try:
                    eval("nestlog." + call)
                except Exception as error:
                    print(type(error).__name__[:-5], end=" ")
            """)
        self.assertEqual(result.stdout, "Value Value " + "Type " * 7 + "Value Type Type OS ")

    def test_the_tree_is_printed_with_no_set_up(self):
        result = self.script("import nestlog, time\nwith nestlog.event('nap'): time.sleep(.05)",
                             env={"NESTLOG_OUTPUT": ""})
        self.assertRegex(result.stderr, r"(?m)^  nap ")

    def test_a_script_that_marks_nothing_or_is_switched_off_reports_nothing(self):
        self.assertEqual([self.script("import nestlog", env=env).stderr for env in ({}, {"NESTLOG_OUTPUT": ""})],
                         ["", ""])
        result = self.script("import nestlog\nwith nestlog.event('a'): print(nestlog.snapshot())",
                             env={"NESTLOG": "off"})
        self.assertEqual((result.stdout, result.stderr, self.outputs()), ("None\n", "", []))

    def test_it_reports_however_the_script_ends(self):
        for ending, status in {"KeyError": 1, "SystemExit(3)": 3, "KeyboardInterrupt": -signal.SIGINT}.items():
            for run in None, []:
                with self.subTest(ending, run=run):
                    result = self.script(f"import nestlog\nwith nestlog.event('a'): raise {ending}", status=status,
                                         run=run)
                    self.assertEqual((self.calls(), "nestlog:" in result.stderr), ({"a": 1}, False))
                    (self.folder / "run.csv").unlink()


class MarksOnConda(scripts.OnConda, Marks):
    pass

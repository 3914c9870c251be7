"""The workers of multiprocessing and concurrent.futures."""
import re

from python import scripts
from support.harness import NESTLOG, SECOND, said

METHODS = "fork", "spawn", "forkserver"
POOL = """
    import multiprocessing, sys, time
    def crunch(seconds):
        end = time.thread_time() + seconds
        while time.thread_time() < end: sum(range(1000))
    def drive():
        with multiprocessing.get_context(sys.argv[1]).Pool(3) as pool:
            pool.apply(crunch, [0.2])
    if __name__ == "__main__":
        drive()
    """


class Case(scripts.Case):
    def launch(self, code, *arguments, run, env=None, **options):
        for old in self.folder.glob("run*.csv"):
            old.unlink()
        self.write("app.py", code)
        self.temporary = self.installed_packages / "tmp"
        self.temporary.mkdir(exist_ok=True)
        env = {"NESTLOG_OUTPUT": "run.csv", "TMPDIR": str(self.temporary), **(env or {})}
        return self.start("app.py", *arguments, run=run, env=env, **options)

    def workers(self):
        """The paths of each, and a check that nothing else was left."""
        names = [name for name in self.files() if re.fullmatch(r"run\.\d+\.csv", name)]
        self.assertLessEqual(set(self.files()) - set(names), {"app.py", "run.csv", "site-packages"})
        self.assertEqual(list(self.temporary.glob("nestlog-*")), [])
        return [self.paths(name) for name in names]

    def calls_in_workers(self, name):
        return sorted(int(paths[name]["calls"]) for paths in self.workers())


class AnyVersion:
    def test_only_the_worker_that_had_a_task_leaves_samples(self):
        self.need_stacks()
        for method in METHODS:
            with self.subTest(method):
                line, = said(self.launch(POOL, method, run=["--stacks"]))
                self.assertRegex(line, r"^the profile of a worker is in run\.\d+\.csv$")
                paths, = self.workers()
                path, = (path for path in paths if path.endswith("/crunch"))
                self.assertRegex(path, r"^multiprocessing\.process\.\w*\.?_bootstrap/")
                self.assertGreater(int(paths[path]["time_mean_ns"]), 0.1 * SECOND)
                self.assertIn("__main__/drive", self.paths())

    def test_only_the_worker_that_had_a_task_leaves_calls(self):
        for method in METHODS:
            with self.subTest(method):
                self.launch(POOL.replace("0.2", "0"), method, run=["--python-functions"])
                self.assertEqual(self.calls_in_workers("crunch"), [1])
                self.assertEqual(self.calls()["drive"], 1)


class Workers(AnyVersion, Case):
    def test_a_worker_loses_no_call_however_it_ends(self):
        self.launch("""
            import multiprocessing, os, signal, sys
            def step(): pass
            def work(calls):
                for _ in range(calls): step()
                if calls == 2: os._exit(0)
                if calls == 3: os.kill(os.getpid(), signal.SIGKILL)
                if calls == 4: os.kill(os.getpid(), signal.SIGTERM)
                if calls == 5: sys.exit(1)
            if __name__ == "__main__":
                for method in "fork", "spawn":
                    for calls in range(1, 6):
                        worker = multiprocessing.get_context(method).Process(target=work, args=[calls])
                        worker.start(), worker.join()
            """, run=["--python-functions"])
        self.assertEqual(self.calls_in_workers("work/step"), [1, 1, 2, 2, 3, 3, 4, 4, 5, 5])

    MARKED = """
        import concurrent.futures, multiprocessing, nestlog, os, sys, threading
        @nestlog.event
        def task(_): nestlog.flops(1)
        def forks(): pool.submit(task, 0).result()
        if __name__ == "__main__":
            with nestlog.stage("parent"):
                task(0)
                os.chdir("site-packages")
                context = multiprocessing.get_context(sys.argv[1])
                with concurrent.futures.ProcessPoolExecutor(1, context) as pool:
                    thread = threading.Thread(target=forks)
                    thread.start(), thread.join()
                    list(pool.map(task, range(4)))
                task(0)
        """

    def test_marks_need_no_option_and_a_worker_has_only_its_own(self):
        for method in METHODS:
            with self.subTest(method):
                self.launch(self.MARKED, method, run=None)
                paths, = self.workers()
                self.assertEqual({path: (row["calls"], row["flops"]) for path, row in paths.items()},
                                 {"": ("1", "5"), "task": ("5", "5")})
                self.assertEqual(self.calls(), {"parent": 1, "parent/task": 2})

    def test_a_forked_worker_leaves_its_parents_spool_alone(self):
        self.launch(self.MARKED, "fork", run=None, env={"NESTLOG_SPOOL": str(self.installed_packages / "spool")})
        self.assertEqual((self.calls_in_workers("task"), self.calls()), ([5], {"parent": 1, "parent/task": 2}))

    def test_each_rank_reports_its_own(self):
        self.need("mpi4py")
        self.launch("""
            import multiprocessing
            from mpi4py import MPI
            def step(): pass
            def work(calls): [step() for _ in range(calls)]
            worker = multiprocessing.get_context("fork").Process(target=work, args=[MPI.COMM_WORLD.rank + 1])
            worker.start(), worker.join()
            MPI.COMM_WORLD.Barrier()
            """, run=["--python-functions"], ranks=2)
        self.assertEqual((self.calls_in_workers("work/step"), self.calls()["MPI_Barrier"]), ([1, 2], 2))

    def test_any_other_child_records_nothing(self):
        self.launch("""
            import os, sys
            def work(): pass
            if not os.fork(): work(), sys.exit()
            os.wait()
            """, run=["--python-functions"])
        self.assertEqual(self.workers(), [])

    def test_a_parent_that_only_waits_has_a_profile_and_short_workers_keep_their_last_samples(self):
        self.need_stacks()
        result = self.launch("""
            import multiprocessing, os, time
            def burn():
                end = time.thread_time() + 0.014
                while time.thread_time() < end: sum(range(1000))
            for _ in range(8):
                worker = multiprocessing.get_context("fork").Process(target=burn)
                worker.start(), worker.join()
            print(*sorted(os.listdir()))
            """, "true", run=["--stacks"])
        self.assertEqual(result.stdout, "app.py site-packages\n")
        self.assertGreaterEqual(len(self.workers()), 6)  # on a busy machine, one may be off its core at every tick
        self.assertIn("", self.paths())

    ENDED = """
        import multiprocessing, os, signal, sys
        def work(): pass
        worker = multiprocessing.get_context("fork").Process(target=work)
        worker.start(), worker.join()
        os.kill(os.getpid(), int(sys.argv[1]))
        """

    def test_a_program_that_is_interrupted_still_reports_them(self):
        self.launch(self.ENDED, 2, run=["--python-functions"], status=-2)
        self.assertEqual(self.calls_in_workers("work"), [1])

    def test_a_program_that_is_ended_says_where_they_can_be_read(self):
        lines = said(self.launch(self.ENDED, 15, run=["--python-functions"], status=-15))
        folder = re.fullmatch(r"the recordings of its workers are in (.*); nestlog show reads that folder", lines[1])[1]
        self.assertIn(" work ", self.run_here(NESTLOG, "show", folder, "--threshold", 0).stdout)


class WorkersOnConda(AnyVersion, Case):
    def interpreter(self):
        return self.conda("python3.14") / "bin/python", None

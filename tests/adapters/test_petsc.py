"""The PETSc adapter, against PETSc's own reports of the same run."""
import os
import re
from pathlib import Path
from xml.etree import ElementTree

from adapters import profiled
from adapters.profiled import by_rank
from support import harness

STAGES = "Solving", "Chat"


def nested_report(file):
    """Calls by path. The report gives them for each call of the parent, and leaves out a ratio of 1."""
    calls, todo = {}, [((), 1, event) for event in ElementTree.parse(file).findall(".//timertree/event")]
    while todo:
        parent, parent_calls, event = todo.pop()
        name = event.findtext("name").strip()
        if name in ("self", "other") or name.endswith("other-timed"):
            continue
        path = (*parent, name)
        calls[path] = round(parent_calls * float(event.findtext("ncalls/value") or 1))
        todo += [(path, calls[path], child) for child in event.findall("events/event")]
    return calls


class Petsc(profiled.Case):
    def setUp(self):
        super().setUp()
        self.solver = self.program("petsc_solve", "needs a PETSc that pkg-config finds, built with this MPI")

    def solve(self, *options, **settings):
        result = self.profile(self.solver, *options, ranks=2, **settings)
        self.assertEqual(result.stderr, "")
        return result.stdout

    def test_paths_and_calls_agree_with_the_nested_report(self):
        self.solve("-log_view", ":petsc.xml:ascii_xml", "-log_threshold", "0", "-pc_type", "jacobi", "-ksp_type", "cg")
        theirs = nested_report(self.folder / "petsc.xml")
        ours = {tuple(path.split("/")): int(row["calls"]) for path, row in by_rank(self.rows(), 2)[0].items()
                if path and "MPI_" not in path}
        self.assertEqual(ours["Solving", "KSPSolve", "MatMult"], 64)
        if ("Solving",) not in theirs:  # before PETSc 3.20 the report has no stages
            unstaged = {}
            for path, calls in ours.items():
                path = tuple(name for name in path if name not in STAGES)
                unstaged[path] = unstaged.get(path, 0) + calls
            ours = {path: calls for path, calls in unstaged.items() if path}
        self.assertEqual(ours, theirs)

    def test_stages_flops_and_mpi_calls_arrive_without_log_view(self):
        flops = int(self.solve())
        paths = by_rank(self.rows(), 2)[0]
        self.assert_row(paths[""], flops=flops)
        self.assert_row(paths["Solving"], calls=1, flops=flops - 300)
        self.assert_row(paths["Chat"], calls=3, flops=300)
        self.assert_row(paths["Chat/MPI_Barrier"], calls=3)
        norms = paths["Solving/KSPSolve/VecNormalize/VecNorm"]["calls"]
        self.assert_row(paths["Solving/KSPSolve/VecNormalize/VecNorm/MPI_Allreduce"], calls=norms)
        self.assertEqual([self.paths()[path]["kind"] for path in ("Chat", "Assemble")], ["stage", "event"])

    def test_log_view_counts_the_same_with_and_without_us(self):
        def counts(report):
            return re.findall(r"^(\w+) +(\d+) \d\.\d ", report, re.MULTILINE)
        alone = counts(self.run_here(self.solver, "-log_view", ranks=2).stdout)
        self.assertIn(("KSPSolve", "2"), alone)
        self.assertEqual(counts(self.solve("-log_view")), alone)

    def test_a_view_in_mid_run_leaves_stages_and_events_open(self):
        result = self.profile(self.program("petsc_view", "before PETSc 3.20 a view ends the stages for good"), ranks=1)
        self.assertEqual(result.stderr, "")
        self.assertIn("Stepping", result.stdout)
        self.assert_row(self.paths()["Stepping"], calls=1)
        self.assert_row(self.paths()["Stepping/Step"], calls=1, flops=7)

    def test_a_program_that_asks_whether_a_log_runs_starts_its_own(self):
        result = self.profile(profiled.PROGRAMS / "petsc_counts", ranks=2)
        self.assertEqual((result.stdout, result.stderr, self.calls()["Stage/work"]), ("3\n", "", 6))

    def test_flops_go_to_the_marked_event_that_is_open(self):
        self.profile(profiled.PROGRAMS / "petsc_marked", ranks=1)
        flops = self.column("flops")
        self.assertEqual((flops[""], flops["assemble"], flops["later"]), (1000002, 1000000, 0))

    def test_options_of_the_environment_are_kept(self):
        self.solve(env={"PETSC_OPTIONS": "-ksp_type cg -ksp_max_it 3 -pc_type none"})
        self.assertEqual(self.calls()["Solving/KSPSolve/MatMult"], 2 * 2 * 3)

    def test_the_library_works_by_itself_as_an_option(self):
        library = harness.BUILD / "lib/libnestlog-petsc.so"
        self.run_here(self.solver, "-dll_append", library, ranks=2, env={"NESTLOG_OUTPUT": "run.csv"})
        self.assertEqual(self.calls()["Solving/KSPSolve"], 4)
        self.assertEqual([path for path in self.calls() if "MPI_" in path], [])

    def test_petsc4py(self):
        python = os.environ.get("NESTLOG_PETSC_PYTHON", "")
        if not Path(python).is_file() or self.run_here(python, "-c", "import petsc4py", status=None).returncode:
            self.skipTest("needs PETSc's Python with petsc4py, and a build without sanitizers")
        result = self.profile(python, Path(__file__).with_name("petsc_norms.py"), ranks=2)
        self.assertEqual((result.stdout, result.stderr), ("4\n", ""))
        calls = self.calls()
        self.assertEqual(calls["Python stage"], 2)
        self.assertEqual(calls["Python stage/python event/VecNorm"], 8)
        self.assertEqual(calls["Python stage/python event/VecNorm/MPI_Allreduce"], 8)

"""Our own functions never show in a tree, and no two rows have one path."""
from stacks import sampled
from stacks.sampled import PROGRAMS
from support.harness import NESTLOG, PYTHON, parse_csv

PROGRAM = PROGRAMS / "own_cost"


class OwnCost(sampled.Case):
    def our_functions(self):
        return [node.get("name") for node in self.xml().iter("node")
                if node.get("kind") == "function" and ("/libnestlog" in node.get("category", "")
                                                       or "/lib/nestlog/" in node.get("category", ""))]

    def test_the_time_in_our_wrappers_is_one_row_under_the_caller(self):
        self.sample(PROGRAM, "calls", ranks=1)
        self.assertEqual(self.our_functions(), [])
        paths = [row["path"] for row in parse_csv(self.read("run.csv"))]
        self.assertEqual(len(paths), len(set(paths)))
        self.assertGreater(int(self.paths()["outer/call_mpi/(nestlog)"]["samples"]), 0)

    def test_the_start_of_mpi_stands_right_under_its_caller(self):
        script = "import ctypes, sys; ctypes.CDLL(sys.argv[1], 256); mpi = ctypes.CDLL(None);" \
                 "mpi.MPI_Init(None, None); mpi.MPI_Finalize()"
        self.sample(PYTHON, "-c", script, self.mpi_of(PROGRAM), ranks=1, env={"NESTLOG_STACKS": "10000"})
        self.assertEqual(self.our_functions(), [])
        self.assertRegex("\n".join(self.paths()), r"/P?MPI_Init/")

    def test_a_function_and_an_event_of_one_name_have_different_paths(self):
        self.sample(PROGRAM, "namesakes", ranks=1)
        self.assertEqual([self.paths()[path]["kind"] for path in ("outer/solve", r"outer/\~solve")],
                         ["event", "function"])
        subtree = self.run_here(NESTLOG, "convert", "run.xml", "--subtree", r"outer/\~solve", "-o", "csv:-").stdout
        self.assert_row(parse_csv(subtree)[0], path="solve", kind="function")

    def test_the_wait_for_a_gpu_stays_in_its_event(self):
        self.sample(PROGRAM, "fence", ranks=1)
        self.assertGreaterEqual(int(self.paths()["outer"]["self_mean_ns"]), 90_000_000)

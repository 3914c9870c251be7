"""The NVTX adapter."""
from adapters import profiled

# (path, thread): calls, for each process of nvtx_ranges.c
RANGES = {
    ("main", 0): 1, ("main/step", 0): 3,
    ("one", 0): 1, ("two", 0): 1, ("é" * 511, 0): 1, ("größe €😀", 0): 1, ("unnamed", 0): 1,
    ("a:x", 0): 1, ("a:x/b:y", 0): 1, ("b:y", 0): 1, ("b:y/b:z", 0): 1,
    ("worker", 1): 1, ("worker/kernel", 1): 1}


class Nvtx(profiled.Case):
    def setUp(self):
        super().setUp()
        self.ranges = self.program("nvtx_ranges", "needs the header nvtx3/nvToolsExt.h: set NVTX_INCLUDE_DIR")

    def ranges_of(self, rank):
        return {(row["path"].partition("/")[2], int(row["thread"])): int(row["calls"])
                for row in self.rows() if row["rank"] == str(rank) and "/" in row["path"]}

    def test_a_program_without_mpi_gets_its_ranges_by_path_and_thread(self):
        result = self.profile(self.ranges)
        self.assertEqual((result.stdout, result.stderr), ("0 0 0 1 1 0 -1\n", ""))
        self.assertEqual(self.ranges_of(0), RANGES)

    def test_processes_of_a_launcher_that_never_start_mpi_share_one_report(self):
        self.profile(self.ranges, ranks=2)
        self.assertEqual(self.files(), ["ranks.csv", "run.csv"])
        self.assertEqual([self.ranges_of(0), self.ranges_of(1)], [RANGES, RANGES])

    def test_a_range_that_opens_before_mpi_holds_its_calls_on_every_rank(self):
        self.assertEqual(self.profile(self.ranges, "mpi", ranks=2).stderr, "")
        for rank in 0, 1:
            self.assertEqual(self.ranges_of(rank), {**RANGES, ("main/MPI_Barrier", 0): 1, ("MPI_Finalize", 0): 1})

    def test_a_started_range_is_totalled_where_it_ends(self):
        self.profile(self.ranges)
        self.assertEqual([path for path, row in self.paths().items() if float(row["nvtx/copy"] or 0)], ["", "worker"])

    def test_a_pop_with_a_payload_ends_a_plain_push(self):
        if self.profile(self.ranges, "payloads", status=None).returncode == 77:
            self.skipTest("needs the header nvtx3/nvToolsExtPayload.h")
        self.assertEqual(self.ranges_of(0), {("NCCL:init", 0): 1, ("NCCL:init/NCCL:unnamed", 0): 1, ("after", 0): 1})

    def test_another_tool_keeps_its_place(self):
        self.profile(self.ranges, env={"NVTX_INJECTION64_PATH": "other-tool.so"})
        self.assertEqual(self.files(), [])

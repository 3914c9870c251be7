"""The MPI adapter, from C."""
from adapters import profiled
from adapters.profiled import PROGRAMS, by_rank, figures
from support.harness import NESTLOG, SECOND

ANY = None  # as often as polling took

# For each scene of traffic.c and each call in it: (calls, messages, bytes sent, bytes received, reductions), less
# trailing zeros. A list has them for ranks 0, 1 and 2, with () for a rank that does not make the call.
SCENES = {
    "blocking": {
        "Send": [(2, 2, 24), (), ()], "Ssend": [(1, 1, 20), (), ()],
        "Probe": [(), (1,), ()], "Recv": [(), (2, 0, 0, 24), ()],
        "Mprobe": [(), (), (1,)], "Mrecv": [(), (), (1, 0, 0, 20)],
        "Barrier": (1,), "Sendrecv": [(1, 1, 4, 12), (1, 1, 8, 4), (1, 1, 12, 8)], "Sendrecv_replace": (1, 1, 8, 8)},
    "nobody": {"Sendrecv": (1,), "Isend": (1,), "Irecv": (2,), "Waitall": (1,), "Cancel": (1,), "Wait": (1,)},
    "completion": {
        "Issend": (8, 8, 144), "Irecv": (8,),
        "Wait": (2, 0, 0, 4), "Waitall": (1, 0, 0, 8), "Waitany": (3, 0, 0, 12), "Waitsome": (ANY, 0, 0, 16),
        "Test": (ANY, 0, 0, 20), "Testall": (ANY, 0, 0, 24), "Testany": (ANY, 0, 0, 28), "Testsome": (ANY, 0, 0, 32)},
    "many": {"Irecv": (1000,), "Send": (1000, 1000, 6000), "Wait": (500, 0, 0, 2000), "Waitall": (1, 0, 0, 4000)},
    "failure": {"Comm_dup": (1,), "Send": (1,), "Irecv": (1,), "Ssend": (1, 1, 8), "Wait": (1,), "Comm_free": (1,)},
    "persistent": {
        "Recv_init": (1,), "Send_init": (2,), "Startall": (4, 4, 48), "Waitall": (4, 0, 0, 48), "Wait": (2,),
        "Start": (1, 1, 20), "Recv": (1, 0, 0, 20), "Request_free": (3,)},
    "rooted": {
        "Bcast": [(1, 0, 0, 8), (1, 0, 8), (1, 0, 0, 8)],
        "Reduce": [(1, 0, 12, 0, 1), (1, 0, 12, 12, 1), (1, 0, 12, 0, 1)],
        "Gather": [(1, 0, 8), (1, 0, 8, 24), (1, 0, 8)],
        "Gatherv": [(1, 0, 4), (1, 0, 8, 24), (1, 0, 12)],
        "Scatter": [(1, 0, 0, 8), (1, 0, 24, 8), (1, 0, 0, 8)],
        "Scatterv": [(1, 0, 0, 4), (1, 0, 24, 8), (1, 0, 0, 12)]},
    "all": {
        "Allgather": (1, 0, 8, 24), "Allgatherv": [(1, 0, 4, 24), (1, 0, 8, 24), (1, 0, 12, 24)],
        "Alltoall": (1, 0, 24, 24), "Alltoallv": [(1, 0, 24, 12), (1, 0, 24, 24), (1, 0, 24, 36)],
        "Alltoallw": [(1, 0, 7, 3), (1, 0, 7, 6), (1, 0, 7, 12)],
        "Allreduce": (1, 0, 8, 8, 1), "Scan": (1, 0, 8, 8, 1),
        "Exscan": [(1, 0, 8, 0, 1), (1, 0, 8, 8, 1), (1, 0, 8, 8, 1)],
        "Reduce_scatter": [(1, 0, 24, 4, 1), (1, 0, 24, 8, 1), (1, 0, 24, 12, 1)],
        "Reduce_scatter_block": (1, 0, 24, 8, 1), "Iallreduce": (1, 0, 20, 20, 1), "Ibarrier": (1,), "Waitall": (1,)},
    "two_groups": {
        "Comm_split": (1,), "Intercomm_create": (1,), "Comm_free": (2,),
        "Bcast": [(1, 0, 8), (1,), (1, 0, 0, 8)], "Gather": [(1, 0, 0, 12), (1,), (1, 0, 12)],
        "Allgather": [(1, 0, 4, 4), (1, 0, 4, 4), (1, 0, 4, 8)]},
    "neighbours": {
        "Cart_create": (1,), "Dist_graph_create_adjacent": (1,), "Comm_free": (2,),
        "Neighbor_allgather": [(1, 0, 8, 8), (1, 0, 8, 16), (1, 0, 8, 8)],
        "Neighbor_alltoall": [(1, 0, 12, 12), (1, 0, 24, 24), (1, 0, 12, 12)],
        "Neighbor_alltoallv": [(1, 0, 12), (1, 0, 0, 4), (1, 0, 0, 8)]},
    "one_sided": {
        "Win_allocate": (1,), "Win_fence": (2,), "Win_free": (1,), "Put": (1, 1, 8), "Get": (1, 0, 0, 12),
        "Accumulate": (1, 1, 16), "Get_accumulate": (1, 0, 0, 20), "Fetch_and_op": (1, 1, 4, 4)},
    "files": {
        "File_open": (1,), "File_write_at_all": (1,), "File_sync": (1,), "Barrier": (1,), "File_close": (1,),
        "File_read_at": (1,), "File_iread_at": (1,), "Wait": (1,), "File_read_at_all": (1,),
        "File_read_all_begin": (1,), "File_read_all_end": (1,), "File_read_ordered": (1,)},
    "control": {"Issend": (1, 1, 4), "Irecv": (1,), "Waitall": (1, 0, 0, 8)},
    "own_traffic": {},
}
MPI_4 = {
    "Allgatherv": [(1, 0, 4, 24), (1, 0, 8, 24), (1, 0, 12, 24)],
    "Allreduce_init": (1,), "Start": (3, 0, 24, 24, 3), "Wait": (3,), "Request_free": (1,),
    "Isendrecv": (1, 1, 12, 12), "Waitall": (2,), "Comm_idup_with_info": (1,), "Comm_create_from_group": (1,),
    "Comm_free": (2,)}

BLOCKING_COLLECTIVES = {"blocking": 1, "failure": 1, "rooted": 6, "all": 10, "two_groups": 1, "neighbours": 5,
                        "one_sided": 1, "files": 2}


class Traffic(profiled.Case):
    def assert_scene(self, scene, calls, paths, rank):
        expected = {name: each[rank] if isinstance(each, list) else each for name, each in calls.items()}
        expected = {f"{scene}/MPI_{name}": (*each, 0, 0, 0, 0)[:5] for name, each in expected.items() if each}
        found = {path: figures(row) for path, row in paths.items() if path.startswith(scene + "/MPI")}
        for path in expected.keys() & found.keys():
            if expected[path][0] is ANY:
                found[path] = (ANY, *found[path][1:])
        self.assertIn(scene, paths)
        self.assertEqual(found, expected)

    def assert_all_scenes(self, result):
        self.assertEqual(result.stderr, "")
        for rank, paths in enumerate(by_rank(self.rows(), 3)):
            for scene, calls in {**SCENES, **({"mpi_4": MPI_4} if "mpi_4" in paths else {})}.items():
                with self.subTest(scene=scene, rank=rank):
                    self.assert_scene(scene, calls, paths, rank)

    def test_every_family_is_counted_under_the_open_event(self):
        self.assert_all_scenes(self.profile(PROGRAMS / "traffic", ranks=3))
        self.assertEqual([path for path in self.paths() if "waiting" in path or path.startswith("MPI")],
                         ["MPI_Finalize"])

    def test_the_same_when_threads_may_share_mpi(self):
        self.assert_all_scenes(self.profile(PROGRAMS / "traffic", "multiple", ranks=3))

    def test_sync_adds_a_wait_to_each_blocking_collective_and_changes_no_count(self):
        self.assert_all_scenes(self.profile(PROGRAMS / "traffic", flags=["--sync"], ranks=3))
        waits = {path.split("/")[0]: calls // 3 for path, calls in self.calls().items() if path.endswith("/waiting")}
        waits.pop("mpi_4", None)
        self.assertEqual(waits, BLOCKING_COLLECTIVES)

    def test_bytes_of_files_are_no_messages_and_go_by_file(self):
        self.profile(PROGRAMS / "traffic", flags=["-o", "files-csv:files.csv"], ranks=3)
        columns = "io/file_bytes_read", "io/file_bytes_written"
        moved = {path.removeprefix("files/MPI_"): tuple(int(row[column] or 0) for column in columns)
                 for path, row in by_rank(self.rows(), 3)[1].items() if path.startswith("files/")}
        self.assertEqual({call: both for call, both in moved.items() if any(both)},
                         {"File_write_at_all": (0, 16), "File_read_at": (32, 0), "Wait": (8, 0),
                          "File_read_at_all": (12, 0), "File_read_all_end": (20, 0), "File_read_ordered": (4, 0)})
        file, = self.rows("files.csv")
        self.assert_row(file, file=self.folder / "data", files=1, ranks=3, opens=3, writes=3, bytes_written=48,
                        reads=15, bytes_read=48 + 32 + 16 + 3 * 44)

    def test_switched_off_it_writes_nothing(self):
        result = self.profile(PROGRAMS / "traffic", flags=["--sync"], ranks=3, env={"NESTLOG": "off"})
        self.assertEqual((result.stderr, self.files()), ("", []))


class Waiting(profiled.Case):
    def times(self, *flags):
        self.profile(PROGRAMS / "late_rank", flags=flags, ranks=2)
        return [{path: int(row["time_ns"]) for path, row in paths.items() if path.startswith("step/")}
                for paths in by_rank(self.rows("late.csv"), 2)]

    def test_without_sync_the_wait_is_inside_the_reduction(self):
        self.assertEqual(self.times(), [{"step/MPI_Allreduce": 3 * SECOND}, {"step/MPI_Allreduce": 0}])

    def test_with_sync_the_wait_is_beside_it(self):
        self.assertEqual(self.times("--sync"), [{"step/waiting": 3 * SECOND, "step/MPI_Allreduce": 0},
                                                {"step/waiting": 0, "step/MPI_Allreduce": 0}])


class PlainProgram(profiled.Case):
    def assert_counted(self, result):
        self.assertEqual((result.stdout, result.stderr), ("2\n", ""))
        rounds = 2 * 3 * 5000
        self.assertEqual({path: figures(row) for path, row in self.paths().items() if path}, {
            "MPI_Irecv": (rounds, 0, 0, 0, 0), "MPI_Test": (rounds, 0, 0, 0, 0),
            "MPI_Issend": (rounds, rounds, 3 * rounds, 0, 0), "MPI_Waitall": (rounds, 0, 0, 3 * rounds, 0),
            "MPI_Allreduce": (2, 0, 8, 8, 2), "MPI_Finalize": (2, 0, 0, 0, 0)})

    def test_preloaded_it_counts_every_thread(self):
        self.assert_counted(self.profile(PROGRAMS / "plain", ranks=2))

    def test_linked_it_needs_no_command(self):
        self.assert_counted(self.run_here(PROGRAMS / "plain_linked", ranks=2, env={"NESTLOG_OUTPUT": "run.csv"}))

    def test_both_at_once_count_once(self):
        self.assert_counted(self.profile(PROGRAMS / "plain_linked", ranks=2))

    def test_the_exit_status_is_kept(self):
        self.profile(PROGRAMS / "plain", 7, ranks=1, status=7)
        self.assertEqual(self.calls()["MPI_Allreduce"], 1)

    def test_calls_have_the_category_mpi(self):
        self.run_here(NESTLOG, "run", "-o", "run.xml", PROGRAMS / "plain", ranks=1)
        self.assertEqual(self.read("run.xml").count('category="mpi"'), 6)

"""The MPI adapter, from Fortran's three interfaces."""
from adapters import profiled
from adapters.profiled import by_rank, figures

# What each of the two ranks does in languages.inc: (calls, messages, bytes sent, bytes received, reductions).
WORK = {
    "MPI_Allreduce": (1, 0, 4, 4, 1), "MPI_Allgather": (1, 0, 8, 16, 0), "MPI_Alltoallw": (1, 0, 8, 8, 0),
    "MPI_Barrier": (1, 0, 0, 0, 0), "MPI_Sendrecv": (1, 1, 12, 12, 0),
    "MPI_Isend": (1, 1, 16, 0, 0), "MPI_Irecv": (1, 0, 0, 0, 0), "MPI_Waitany": (2, 0, 0, 16, 0),
    "MPI_Send_init": (1, 0, 0, 0, 0), "MPI_Recv_init": (1, 0, 0, 0, 0), "MPI_Startall": (1, 1, 20, 0, 0),
    "MPI_Waitall": (1, 0, 0, 20, 0), "MPI_Request_free": (2, 0, 0, 0, 0),
    "MPI_Comm_dup": (1, 0, 0, 0, 0), "MPI_File_open": (1, 0, 0, 0, 0), "MPI_File_close": (1, 0, 0, 0, 0),
    "MPI_Finalize": (1, 0, 0, 0, 0)}


class Fortran(profiled.Case):
    def fortran(self, name="languages"):
        return self.program(name, "needs a Fortran compiler and this MPI's mpi_f08 for it")

    def assert_work(self):
        for paths in by_rank(self.rows(), 2):
            self.assertEqual({path: figures(row) for path, row in paths.items() if path}, WORK)

    def test_each_interface_is_counted_once(self):
        program = self.fortran()
        for interface in "mpif", "mpi", "f08":
            with self.subTest(interface):
                self.assertEqual(self.profile(program, interface, ranks=2).stderr, "")
                self.assert_work()
                (self.folder / "ranks.csv").unlink()

    def test_a_file_has_its_name_in_each_interface(self):
        for interface in "mpif", "mpi", "f08":
            self.profile(self.fortran(), interface, flags=["-o", "files-csv:files.csv"], ranks=2)
            file, = self.rows("files.csv")
            self.assert_row(file, file=self.folder / "a name", files=1, opens=2)

    def test_linked_it_needs_no_command(self):
        self.run_here(self.fortran("languages_linked"), "f08", ranks=2, env={"NESTLOG_OUTPUT": "ranks-csv:ranks.csv"})
        self.assert_work()

    def test_a_library_that_is_loaded_late_and_privately_is_counted(self):
        self.profile(self.fortran("host"), self.fortran("libplug_in.so"), "start_f08_", "work_f08_", "finish_f08_",
                     ranks=2)
        self.assert_work()

    def test_languages_share_one_event_and_each_collective_has_one_wait(self):
        self.profile(self.fortran(), "mpi", "f08", "c", flags=["--sync"], ranks=2)
        for paths in by_rank(self.rows(), 2):
            self.assertEqual(figures(paths["MPI_Allreduce"]), (3, 0, 12, 12, 3))
            self.assert_row(paths["waiting"], calls=6 + 6 + 1)

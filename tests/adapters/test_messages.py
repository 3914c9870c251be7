"""Who sent how much to whom, and in which sizes."""
from adapters import profiled
from adapters.profiled import PROGRAMS
from command.cases import table
from support.harness import NESTLOG, parse_csv


class Messages(profiled.Case):
    def record(self, program, ranks, *flags):
        outputs = "run.xml,messages-csv:messages.csv,sizes-csv:sizes.csv"
        return self.profile(program, flags=["-o", outputs, *flags], ranks=ranks)

    def test_the_matrix_is_what_the_receivers_counted_and_the_sizes_add_up(self):
        for flags in [], ["--spool", "spool"]:
            counted = sorted(self.record(PROGRAMS / "messages", 4, *flags).stdout.splitlines())
            self.assertEqual(self.read("messages.csv").splitlines(), ["from,to,messages,bytes", *counted])
        self.assertEqual(len(counted), 16)
        total = sum(int(line.split(",")[2]) for line in counted)
        self.assert_row(self.paths()[""], **{"mpi/messages_sent": total})
        self.assertEqual(self.xml().find("run/messages/matrix").get("values"), ";".join(counted).replace(",", " "))
        self.assert_valid()

        sizes = parse_csv(self.read("sizes.csv"))
        self.assertEqual([(row["bytes_from"], row["bytes_to"], row["calls"]) for row in sizes
                          if row["path"].endswith(("_Ssend", "_Recv", "_Irecv"))],
                         [("0", "0", "16"), ("8", "15", "16"), ("8", "15", "16")])
        for path, row in self.paths().items():
            own = [size for size in sizes if size["path"] == row["path"]]
            self.assertEqual(sum(int(size["calls"]) for size in own), int(row["calls"]) if path else 0, path)
            if path:
                time_ns = sum(int(size["time_ns"]) for size in own)
                self.assertAlmostEqual(time_ns, 4 * int(row["time_mean_ns"]), delta=99)  # each is rounded

        self.run_here(NESTLOG, "convert", "run.xml", "--rank", 2, "-o", "one.xml")
        self.run_here(NESTLOG, "merge", "one.xml", "--renumber", "-o", "messages-csv:one.csv")
        self.assertEqual(self.read("one.csv").split()[1:],
                         ["0,0" + line[3:] for line in counted if line.startswith("2,2,")])

        text = self.run_here(NESTLOG, "show", "run.xml", "--messages").stdout
        self.assertIn(f"4 of 4 ranks sent {total} messages", text)
        heaviest = max((line.split(",") for line in counted), key=lambda line: int(line[3]))
        self.assertEqual(table(text, "heaviest")[0][:2], [f"{heaviest[0]} to {heaviest[1]}", heaviest[2]])

    def test_fortran(self):
        self.record(self.program("messages_in_fortran", "Fortran is not in this build"), 3)
        self.assertEqual(self.read("messages.csv").split()[1:], ["0,2,2,20", "1,0,2,20", "2,1,2,20"])

    def test_a_hung_job_explains_itself(self):
        wait = f"until '{NESTLOG}' status spool 2>&1 | grep -q deadlock; do sleep 0.2; done"
        job = f"\"$0\" -n 7 '{NESTLOG}' run --spool spool -- '{PROGRAMS}/hangs' & {wait}; sleep 1; kill $!; wait"
        self.run_here("sh", "-c", job, profiled.harness.MPIEXEC, status=None)
        told = ["rank 0 waits in MPI_Recv for rank 1 (tag 7), which waits in MPI_Ssend for rank 0 (tag 8): a deadlock",
                "rank 2 waits in MPI_Allreduce (on a communicator of ranks 2-3) for rank 3, which is in solve/assemble",
                "rank 4 waits in MPI_Waitall for rank 3 (any tag), which is in solve/assemble; that is one of 2 "
                "requests, some of which may be done",
                "rank 5 waits in MPI_Recv for rank 6 (tag 2), which is in MPI_Recv",
                "rank 6 waits in MPI_Recv for rank 5 (tag 2), which is in MPI_Recv"]
        status = self.run_here(NESTLOG, "status", "spool").stdout
        self.assertEqual(status.split("\n\n")[1].split("\n"), told)
        self.assertRegex(status, "\nworkers of rank 3: task for ")
        self.run_here(NESTLOG, "recover", "spool", "-o", "run.xml")
        self.assertEqual([line.get("text") for line in self.xml().iterfind("page/stuck")], told)
        self.assert_valid()

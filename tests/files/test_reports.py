"""What the reports say of files and of the other activities, in runs with a driven clock."""
from command.cases import seconds, table
from command.test_delays import MS, Job, Planted
from support.harness import parse_csv, started

OPEN, CLOSE, READ, WRITE, SYNC = range(5)
NAMES = {OPEN: "open()", READ: "read()", WRITE: "write()", SYNC: "fsync()"}


def use_file(job, rank, path, operation, ns, size=0):
    name = NAMES[operation]
    job.script.on(rank).at(job.now[rank]).begin(name, "file-call").at(job.now[rank] + ns)
    job.script.on(rank).end_on_file(name, path, operation, size)
    job.now[rank] += ns


def checkpoint(write_seconds, size=2):
    """Each rank computes for 5 s, waits for threads for 1 s, writes 1 MB, and is in MPI for 2 s."""
    job = Job(size, is_marked=True)
    job.work(lambda rank: 5000)
    for rank in job.ranks:
        job.spend(rank, "barrier", seconds(1), "wait")
        use_file(job, rank, f"/out/=u<{rank}>.dat", WRITE, seconds(write_seconds), 10**6)
        job.spend(rank, "MPI_Allreduce", seconds(2), "mpi")
    return job.script.mpi_finalize()


class Activities(Planted):
    def test_the_head_and_the_columns_add_up(self):
        self.record(checkpoint(2), 2)
        self.assertEqual(self.nestlog("show", "run.xml").split("\n")[1:3],
                         ["Time: compute 50.0%, MPI 20.0%, files 20.0%, threads 10.0%",
                          "Parallel efficiency 80.0% (load balance 100.0%, communication 80.0%)"])
        self.assert_row(self.csv_of("run.xml")[""], time_mean_ns=seconds(10), mpi_ns=seconds(2), io_ns=seconds(2),
                        thread_wait_ns=seconds(1), blocked_ns="", no_core_ns="")

    def test_hidden_paths_keep_their_activities(self):
        self.record(checkpoint(2), 2)
        self.nestlog("convert", "run.xml", "--threshold", "30", "-o", "pruned.xml")
        self.assert_row(self.csv_of("pruned.xml")[""], mpi_ns=seconds(2), io_ns=seconds(2), thread_wait_ns=seconds(1))

    def test_diff_and_scale_have_the_same_split(self):
        self.record(checkpoint(2), 2, name="old.xml")
        self.record(checkpoint(4, size=4), 4, name="new.xml")
        wide = {"COLUMNS": "200"}
        self.assertRegex(self.nestlog("diff", "old.xml", "new.xml", env=wide), r"By activity: .*files.* \+2.00 s")
        self.assertRegex(self.nestlog("scale", "old.xml", "new.xml", env=wide),
                         r"(?s)write\(\) loses .* time on files.*files +threads\n.*\n4 ranks +5.00 s +2.00 s +4.00 s")

    def test_the_table_of_files(self):
        self.record(checkpoint(2), 2)
        self.assertEqual(table(self.nestlog("show", "--files", "run.xml"), "file"),
                         [["/out/=u<#>.dat", "2", "2", "2", "2.00 MB", "4.00 s", "2.00 s"]])
        self.assertEqual(parse_csv(self.nestlog("convert", "run.xml", "-o", "files-csv:-")), [{
            "file": "/out/=u<#>.dat", "files": "2", "ranks": "2", "opens": "0", "reads": "0", "bytes_read": "0",
            "writes": "2", "bytes_written": "2000000", "time_ns": str(seconds(4))}])
        self.assert_valid()

    def test_files_that_ranks_share_count_once(self):
        script = started()
        for rank in range(3):
            for number in range(40):
                for path in f"/in/mesh.{number}", f"/out/{rank}/u.{number}":
                    script.on(rank).begin("open()", "file-call").end_on_file("open()", path, OPEN, 0)
        self.record(script.mpi_finalize(), 3)
        rows = parse_csv(self.nestlog("convert", "run.xml", "-o", "files-csv:-"))
        self.assertEqual({row["file"]: row["files"] for row in rows}, {"/in/mesh.#": "40", "/out/#/u.#": "120"})


class Findings(Planted):
    def assert_found(self, use_files, pattern, **options):
        def step(job, number):
            job.work(lambda rank: 50)
            for rank in job.ranks:
                use_files(job, rank, number)
            job.meet()
        self.assert_alarms(self.alarms(step, **options), *filter(None, [pattern]))

    def test_a_little_writing_is_no_fault(self):
        self.assert_found(lambda job, rank, step: use_file(job, rank, "/out/u", WRITE, MS // 2, 10**6), None)

    def test_very_many_small_reads(self):
        def read(job, rank, step):
            for _ in range(60):
                use_file(job, rank, "/in/mesh", READ, MS // 2, 64)
        self.assert_found(read, r"^Very many small reads: 4800 of 64 B each, from /in/mesh, take 600 ms")

    def test_opening_is_the_cost(self):
        def append(job, rank, step):
            use_file(job, rank, "/out/log", OPEN, 30 * MS)
            use_file(job, rank, "/out/log", WRITE, MS, 10**6)
        self.assert_found(append, r"^Opening .*/out/log")

    def test_syncing_is_the_cost(self):
        def save(job, rank, step):
            use_file(job, rank, "/out/log", WRITE, MS, 10**6)
            use_file(job, rank, "/out/log", SYNC, 30 * MS)
        self.assert_found(save, r"^Syncing .*/out/log")

    def test_one_rank_does_all_the_writing(self):
        self.assert_found(lambda job, rank, step: rank == 2 and use_file(job, rank, "/out/u", WRITE, 50 * MS, 10**6),
                          r"^One rank does all the writing: rank 2 writes 20.0 MB .* MPI_Allreduce")

    def test_a_file_for_every_rank_and_step(self):
        self.assert_found(lambda job, rank, step: use_file(job, rank, f"/out/{step}/u.{rank}", WRITE, MS // 2, 10**6),
                          r"file for every rank and step.* 80 .*/out/#/u\.#")

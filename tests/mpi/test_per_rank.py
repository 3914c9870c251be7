"""Ranks that do not communicate, and meet in a folder."""
import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

from support.harness import NESTLOG, Case, Script, alone, printed, said, started

TORCHRUN = {"MASTER_ADDR": "localhost", "MASTER_PORT": "29500", "TORCHELASTIC_RUN_ID": "none"}


def uneven_work(script, ranks):
    for rank in range(ranks):
        script.on(rank).begin("solve").add("flops", rank).call("halo", 1, 2 + rank).at(10**7 * (rank + 1)).end("solve")
    return script


class WithMpi(Case):
    def test_the_report_is_that_of_the_reduction(self):
        script = uneven_work(started(), 5).mpi_finalize()
        outputs = "run.csv,ranks-csv:ranks.csv,run.xml"
        reports = []
        for setting in "off", "on":
            self.assertEqual(self.play(script, 5, outputs, NESTLOG_PER_RANK=setting).stderr, "")
            self.assertEqual(self.files(), ["ranks.csv", "run.csv", "run.xml"])
            timeline = self.xml().find("run/timeline")
            reports.append((self.read("run.csv"), self.read("ranks.csv"), timeline.get("working")))
        self.assertEqual(*reports)

    def test_no_call_waits_for_another_rank(self):
        script = Script().mpi_init()
        script.on(0).init("world").sync("world").view("world", "view.csv").finalize()
        script.barrier()
        script.on(1).init("world").sync("world").view("world", "other.csv").finalize()
        result = self.play(script.mpi_finalize(), 2, "run.csv", NESTLOG_PER_RANK="on", NESTLOG_SYNC="on")
        self.assertEqual((printed(result), self.files()), ([], ["run.csv", "view.csv"]))
        self.assertEqual([self.column("ranks", name) for name in self.files()], [{"": 2}, {"": 1}])
        self.assertEqual(set(said(result)), {
            "NESTLOG_SYNC is ignored: NESTLOG_PER_RANK allows no barrier",
            "under NESTLOG_PER_RANK, a view or a reduction has the figures of only the first of its 2 ranks"})

    def test_each_member_of_an_ensemble_has_its_report(self):
        script = Script().mpi_init()
        for rank in range(5):
            script.on(rank).init("0-1" if rank < 2 else "2-4")
        self.play(script.mpi_finalize(), 5, "%r.xml", NESTLOG_PER_RANK="on")
        self.assertEqual({name: self.xml(name).find("run").get("ranks") for name in self.files()},
                         {"0.xml": "0-1", "2.xml": "2-4"})

    def test_timelines_line_up_by_the_systems_clock(self):
        script = Script().real_clock().mpi_init()
        script.on(0).init("world").nap(0.3)
        script.barrier()
        script.on(1).init("world")
        self.play(script.nap(0.1).mpi_finalize(), 2, NESTLOG_PER_RANK="on")
        timeline = self.xml().find("run/timeline")
        working = [int(count) for count in timeline.get("working").split()]
        self.assertEqual((timeline.get("first"), max(working)), ("0", 2))
        self.assertGreaterEqual((working.index(2) + 2) * int(timeline.get("interval")), 0.3e9)

    def test_a_serial_step_on_one_rank_is_not_taken_for_its_part(self):
        (self.folder / "serial").write_text("".join(alone().call("serial", 0, 1).lines))
        script = Script().system(f"[ ${{PMI_RANK:-$OMPI_COMM_WORLD_RANK}} = 1 ] || '{self.player}' serial")
        self.play(script.mpi_init().init("world").call("solve", 0, 1).mpi_finalize(), 2, NESTLOG_PER_RANK="on")
        self.assertEqual(self.column("ranks"), {"": 2, "solve": 2})

    def test_a_spool_has_one_job(self):
        script = started().barrier()
        script.on(0).system(f"'{NESTLOG}' status spool > status")
        self.play(script.barrier().mpi_finalize(), 3, NESTLOG_PER_RANK="on", NESTLOG_SPOOL="spool")
        self.assertIn(": 3 ranks on 1 host", self.read("status"))
        self.assertEqual(os.listdir(self.folder / "spool"), [])


class WithoutMpi(Case):
    def rank(self, rank, size, name="work", outputs="run.csv", **settings):
        return self.play(alone().call(name, 0, 1 + rank), outputs=outputs,
                         **{"RANK": str(rank), "WORLD_SIZE": str(size), **TORCHRUN, **settings})

    def test_the_last_in_any_order_writes_the_report(self):
        for size in 2, 3, 6:
            for rank in random.Random(size).sample(range(size), size):
                self.assertNotIn("run.csv", self.files())
                self.rank(rank, size)
            self.assertEqual(self.files(), ["run.csv"])
            self.assert_row(self.paths()["work"], ranks=size, time_min_ns=1, time_max_ns=size)
            (self.folder / "run.csv").unlink()

    def test_ranks_that_end_together_write_one_report_and_one_line(self):
        with ThreadPoolExecutor(21) as pool:
            results = list(pool.map(lambda rank: self.rank(rank, 21, outputs="csv:-"), range(21)))
        self.assertEqual(sum(result.stdout.count("Main Stage/work") for result in results), 1)
        self.assertEqual([line for result in results for line in said(result)], [
            f"the last of 21 ranks to end writes the report, from {self.folder.resolve()}/nestlog.spool; "
            "if it never does, nestlog show reads that folder"])
        self.assertEqual(self.files(), [])

    def test_an_incomplete_set_is_a_profile(self):
        for rank in 0, 2:
            self.rank(rank, 3)
        shown = self.run_here(NESTLOG, "show", "run.spool").stdout
        self.assertIn("play: ranks 0 and 2 on 1 host", shown)
        self.assertIn("no recording of rank 1", shown)

    def test_programs_that_a_launch_runs_in_turn_stay_apart(self):
        for rank, name in (0, "a"), (0, "b"), (1, "a"), (0, "c"), (1, "b"):
            self.rank(rank, 2, name, outputs="run.csv,ranks-csv:ranks.csv")
            if rank == 1:
                self.assertEqual(self.column("ranks"), {"": 2, name: 2})

    def test_what_an_earlier_launch_left_is_not_joined(self):
        self.rank(0, 2, "old")
        for token in self.folder.glob("run.spool/*.open"):
            os.utime(token, (10**9, 10**9))
        self.rank(1, 2, "new")
        self.rank(0, 2, "new")
        self.assertEqual(self.column("ranks"), {"": 2, "new": 2})
        self.assertIn("old", self.run_here(NESTLOG, "show", "run.spool").stdout)

    def test_two_jobs_share_a_folder_and_the_newer_is_shown(self):
        for port, name in ("1", "first"), ("2", "second"), ("3", "third"):
            self.rank(1, 2, name, MASTER_PORT=port)
            for file in self.folder.glob("run.spool/*.spool"):
                os.utime(file, (file.stat().st_mtime - 60,) * 2)
            self.assertIn(name, self.run_here(NESTLOG, "show", "run.spool").stdout)
        self.rank(0, 2, "second", MASTER_PORT="2")
        self.assertEqual(self.column("ranks"), {"": 2, "second": 2})

    def test_a_name_with_the_process_id_still_gives_one_report(self):
        for rank in 0, 1:
            self.rank(rank, 2, outputs="run-%p.csv")
        self.assertEqual(self.column("ranks", *self.files()), {"": 2, "work": 2})

    def test_a_name_with_the_rank_gives_each_its_own(self):
        self.assertEqual(self.rank(1, 2, outputs="run-%r.csv").stderr, "")
        self.assertEqual(self.files(), ["run-1.csv"])

    def test_ranks_that_were_numbered_by_hand_pass_over_a_set_from_before_they_started(self):
        def rank(number, name):
            self.play(alone().call(name, 0, 1), RANK=str(number), WORLD_SIZE="2")
        rank(0, "old")
        for token in self.folder.glob("run.spool/*.open"):
            os.utime(token, (token.stat().st_mtime - 12,) * 2)
        rank(1, "new")
        rank(0, "new")
        self.assertEqual(self.column("ranks"), {"": 2, "new": 2})

    def test_a_rank_that_cannot_leave_its_recording_prints_it(self):
        (self.folder / "run.spool").touch()
        result = self.rank(1, 2)
        self.assertIn("rank 1 cannot leave its recording in", result.stderr)
        self.assertIn("\n  work ", result.stderr)

    def test_the_recordings_outlast_an_output_that_fails(self):
        for rank in 0, 1:
            result = self.rank(rank, 2, outputs="run.csv,absent/run.xml")
        self.assertIn("the recordings are kept in", result.stderr)
        self.assertIn("2 ranks", self.run_here(NESTLOG, "show", "run.spool").stdout)

    def test_each_launcher_gives_the_rank(self):
        launchers = [{"RANK": "1", "WORLD_SIZE": "9", "SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "1"},
                     {"PALS_RANKID": "2"}, {"PMIX_RANK": "3"}, {"FLUX_TASK_RANK": "4", "FLUX_JOB_SIZE": "9"},
                     {"SLURM_PROCID": "5", "SLURM_STEP_NUM_TASKS": "9"}, {"PMI_RANK": "6", "PMI_SIZE": "9"},
                     {"RANK": "7", "WORLD_SIZE": "9", **TORCHRUN, "OMPI_COMM_WORLD_RANK": "0",
                      "OMPI_COMM_WORLD_SIZE": "2"}]
        for rank, variables in enumerate(launchers, 1):
            self.assertIn("nestlog show reads that folder", self.play(alone(), outputs="run.xml", **variables).stderr)
            self.assertEqual(len(list(self.folder.glob(f"run.spool/*.rank{rank}.spool"))), 1)
            shutil.rmtree(self.folder / "run.spool")

    def test_a_stray_variable_makes_no_rank(self):
        for variables in {"RANK": "8"}, {"SLURM_PROCID": "0"}, {"RANK": "8", "WORLD_SIZE": "2"}:
            self.assertEqual(self.play(alone(), outputs="run.xml", **variables).stderr, "")
            self.assertEqual(self.files(), ["run.xml"])

"""The findings that the timeline and steps support. Each test plants a fault, and expects to be told of it first."""
import re
import socket

from command.cases import CommandCase, table
from support.harness import alone, started

MS = 10**6
HOST = socket.gethostname()
NO_ALARM = ("Most self time", "Most of the time is outside all events")


class Job:
    """Ranks with a clock each, which wait for each other as in MPI. Unmarked, only MPI calls are events."""

    def __init__(self, size, is_marked):
        self.script, self.now, self.ranks, self.is_marked = started(), [0] * size, range(size), is_marked

    def spend(self, rank, name, ns, category=None):
        if ns and (self.is_marked or category):
            self.script.on(rank).call(name, self.now[rank], self.now[rank] + ns, category)
        self.now[rank] += ns

    def work(self, ms_of, name="work"):
        for rank in self.ranks:
            self.spend(rank, name, round(ms_of(rank) * MS))

    def wait(self, rank, name, until):
        self.spend(rank, name, max(until - self.now[rank], 0) + 1000, "mpi")

    def meet(self, name="MPI_Allreduce", ms=0):
        last = max(self.now) + ms * MS
        for rank in self.ranks:
            self.wait(rank, name, last)

    def halo(self):
        arrived = list(self.now)
        for rank in self.ranks:
            self.wait(rank, "MPI_Waitall", max(arrived[rank - 1], arrived[(rank + 1) % len(arrived)]))

    def step(self):
        for rank in self.ranks:
            self.script.on(rank).at(self.now[rank]).iteration()


def jitter(rank, step):
    return 1 + (rank * 7 + step * 13) % 5 / 200


def late_and_writing(job, number):
    """Rank 5 is late in steps 200 to 349, and rank 0 writes in every 100th. The others wait inside `norm`."""
    job.step()
    job.work(lambda rank: 7 if rank == 5 and 200 <= number < 350 else 3, "assemble")
    job.work(lambda rank: 60 * (rank == 0 and number % 100 == 99), "write")
    job.script.begin("norm")
    job.meet()
    job.script.end("norm")


class Planted(CommandCase):
    def findings(self, *arguments):
        self.text = self.nestlog("show", *arguments, "--findings", env={"COLUMNS": "1000"}).replace(f" on {HOST}", "")
        return re.findall(r"^\d+\. (.*)", self.text, re.MULTILINE)

    def alarms(self, step, size=4, steps=20, is_marked=True, edit=str, **settings):
        job = Job(size, is_marked)
        for number in range(steps):
            step(job, number)
        job.meet("MPI_Finalize")
        self.write("run.xml", edit(self.read(self.record(job.script.mpi_finalize(), size, **settings))))
        return [finding for finding in self.findings("run.xml") if not finding.startswith(NO_ALARM)]

    def assert_alarms(self, alarms, *patterns):
        self.assertEqual(len(alarms), len(patterns), alarms)
        for alarm, pattern in zip(alarms, patterns):
            self.assertRegex(alarm, pattern)

    def assert_told(self, step, *patterns, **options):
        """Marked, and unmarked."""
        self.assert_alarms(self.alarms(step, **options), *patterns)
        unmarked = [pattern.replace("in work", "outside all events") for pattern in patterns]
        self.assert_alarms(self.alarms(step, is_marked=False, **options), *unmarked)


class Ranks(Planted):
    def test_even_work_raises_no_alarm(self):
        def step(job, number):
            job.work(lambda rank: 100 * jitter(rank, number))
            job.halo()
            job.meet()
        self.assert_told(step)
        self.assertRegex(self.findings("run.xml")[0], r"^Most of the time is outside all events: .* with --stacks")

    def test_one_late_rank(self):
        def step(job, number):
            job.work(lambda rank: 250 if rank == 2 else 100)
            job.meet()
        self.assertEqual(self.alarms(step), [
            "A late rank: rank 2 works 5.00 s in work, where the others need 2.00 s. The others wait in MPI_Allreduce, "
            "which costs 2.25 s (45.0% of the run). Move some of that work to the others."])
        self.assertEqual(table(self.text, "efficiency"),
                         [["Main Stage", "5.00 s", "55.0%", "100.0%", "55.0%", "100.0%", "100.0%"]])

    def test_those_who_pass_lateness_on_in_a_ring_are_not_accused(self):
        def step(job, number):
            job.work(lambda rank: (45 if rank == 5 else 20) * jitter(rank, number))
            job.work(lambda rank: 40, "smooth")
            job.halo()
        self.assert_told(step, "^A late rank: rank 5 works .* in work, .* wait in MPI_Waitall", size=8)

    def test_a_late_rank_that_rotates(self):
        def step(job, number):
            job.work(lambda rank: 100 if rank == number % 4 else 20)
            job.halo()
        self.assert_told(step, r"^A different rank is late each time in work\. .* \((59|60)\.\d% of the run")

    def test_a_pipeline(self):
        def step(job, number):
            for rank in job.ranks:
                job.wait(rank, "MPI_Recv", job.now[rank - 1] if rank else 0)
                job.spend(rank, "work", 50 * MS)
            job.meet()
        self.assert_told(step, "^The ranks take turns in work: one works at a time")

    def test_a_rank_that_only_hands_out_tasks(self):
        def step(job, number):
            job.work(lambda rank: rank and 100 * jitter(rank, number))
            job.wait(0, "MPI_Recv", min(job.now[1:]))
        self.assert_told(step, "^An idle rank: rank 0 has almost no work, .* it waits in MPI_Recv")

    def test_ranks_with_too_little_work(self):
        def step(job, number):
            job.work(lambda rank: 50 if rank in (1, 2) else 100)
            job.meet("MPI_Alltoall")
        self.assert_told(step, "^Too little work: ranks 1-2 work 1.00 s against 2.00 s", size=6)

    def test_a_slow_host(self):
        def step(job, number):
            job.work(lambda rank: (200 if rank > 3 else 100) * jitter(rank, number))
            job.meet()

        def on_two_hosts(text):
            return re.sub('<fact kind="host"[^>]*>', '<fact kind="host" name="n1" ranks="0-3"/>'
                          '<fact kind="host" name="n2" ranks="4-7"/>', text)
        self.assert_told(step, "^A slow host: ranks 4-7 on n2 work .* in work", size=8, edit=on_two_hosts)
        self.assert_alarms(self.alarms(step, size=8), "^Late ranks: ranks 4-7 work")

    def test_work_that_rises_from_rank_to_rank_accuses_none(self):
        def step(job, number):
            job.work(lambda rank: 30 + 5 * rank)
            job.meet()
        self.assert_told(step, "^Uneven work in work: the ranks have from 600 ms to 1.30 s", size=8)

    def test_one_rank_writes_alone(self):
        def step(job, number):
            job.work(lambda rank: 50)
            job.spend(0, "MPI_File_write_at", 100 * MS, "mpi")
            job.meet("MPI_Barrier")
        self.assert_told(step, "^Serial writing: rank 0 alone is busy with files for 2.00 s in MPI_File_write_at. "
                               ".* in MPI_Barrier")

    def test_one_long_receive(self):
        def step(job, number):
            job.spend(1, "work", 2000 * MS)
            job.wait(0, "MPI_Recv", job.now[1])
        self.assert_told(step, "^Serial work: rank 1 alone works 2.00 s in work. .* MPI_Finalize and MPI_Recv", steps=1)

    def test_two_faults_at_once(self):
        def step(job, number):
            job.work(lambda rank: 40 if rank == 1 else 10, "assemble")
            job.meet()
            job.work(lambda rank: 30 if rank == number % 4 else 10, "solve")
            job.meet()
        self.assert_alarms(self.alarms(step), "^A late rank: rank 1 works .* in assemble", "^A different .* in solve")

    def test_ranks_that_are_late_in_different_phases_though_their_totals_are_even(self):
        def step(job, number):
            for late, name in enumerate(["fluid", "solid"]):
                job.work(lambda rank: 30 if rank == late else 10, name)
                job.meet()
        self.assert_alarms(sorted(self.alarms(step, size=2)), "rank 0 works .* in fluid", "rank 1 works .* in solid")

    def test_other_work_for_the_same_time_is_no_fault(self):
        def step(job, number):
            for rank in job.ranks:
                job.spend(rank, "ocean" if rank else "air", (150 if rank == 3 else 100) * MS)
            job.halo()
        self.assert_alarms(self.alarms(step), "^A late rank: rank 3 ")

    def test_a_late_rank_that_is_not_kept(self):
        def step(job, number):
            job.work(lambda rank: 200 if rank == 2 else 100)
            job.meet()
        self.assert_alarms(self.alarms(step, NESTLOG_DETAIL="none"), "^A late rank: rank 2 is still at work in work")

    def test_the_others_poll(self):
        def step(job, number):
            job.work(lambda rank: 50 if rank == 2 else 10)
            for rank in job.ranks:
                for _ in range(1 if rank == 2 else 5):
                    job.spend(rank, "MPI_Test", 1000, "mpi")
                    job.now[rank] += 0 if rank == 2 else 8 * MS
        self.assert_alarms(self.alarms(step), "^Imbalance in work: rank 2 works 1.00 s .* poll meanwhile, in MPI_Test")

    def test_one_call_over_many_paths(self):
        def step(job, number):
            for rank in job.ranks:
                job.script.on(rank).at(job.now[rank]).begin(f"level{number}")
            job.work(lambda rank: 71)
            job.meet(ms=29)
            job.script.end(f"level{number}")
        self.assert_alarms(self.alarms(step, steps=77),
                           r"^MPI_Allreduce takes 2.23 s \(29.0% of the run\) over 77 paths")
        efficiency = table(self.text, "efficiency")[0]
        self.assertEqual(efficiency[3], "71.0%")
        self.assertAlmostEqual(float(efficiency[6][:-1]), 71, delta=1)

    def test_a_wait_may_be_for_a_rank_that_is_missing(self):
        def step(job, number):
            job.work(lambda rank: 50)
            job.meet(ms=50)
        self.assert_alarms(self.alarms(step), r"^MPI_Allreduce takes .* of that time no rank works\. Make fewer")
        self.assert_alarms(self.alarms(step, edit=lambda text: text.replace("<run ", '<run missing="4" ')),
                           r"no recorded rank works\. Unless they wait for a missing rank, make fewer")

    def test_ranks_that_wait_for_a_core_come_first_and_sleepers_do_not(self):
        def step(job, number):
            job.work(lambda rank: 100 if rank == number % 4 else 50)
            job.halo()

        def with_cores(cpu_ms, queue_ms):
            cpu, queue = (f"{4 * ms * MS} {ms * MS} 0 {ms * MS} 1 0" for ms in (cpu_ms, queue_ms))
            return lambda text: re.sub('<fact kind="cpus"[^>]*>', '<fact kind="cpus" name="3" ranks="0-3"/>'
                                       f'<cores count="4" cpu="{cpu}" queue="{queue}"/>', text)
        self.assert_told(step, "^The ranks were waiting for a core: .* for 1.50 s .* 4 ranks share processor 3",
                         edit=with_cores(500, 1500))
        self.assert_alarms(self.alarms(step, edit=with_cores(375, 375)), "^A different rank")


class OverTime(Planted):
    def stepping(self, ms_of, name="solve"):
        def step(job, number):
            job.step()
            job.work(lambda rank: 1, "assemble")
            job.work(lambda rank: ms_of(number), name)
            job.meet()
        return step

    def test_steps_get_slower_at_one_step(self):
        self.assertEqual(self.alarms(self.stepping(lambda step: 4 if step < 200 else 12), size=2, steps=400), [
            "The steps get slower at step 200: from 5.00 ms to 13.0 ms, above all in solve. That costs 1.60 s (44.4% "
            "of the run). Look at what changes there; show --steps has the course."])

    def test_steps_keep_getting_slower(self):
        self.assert_alarms(self.alarms(self.stepping(lambda step: 4 + step / 10), size=1, steps=100),
                           "^The steps keep getting slower: from 5.30 ms to 14.7 ms, above all in solve")

    def test_steps_that_get_faster_or_a_slow_first_step_are_no_fault(self):
        self.assert_alarms(self.alarms(self.stepping(lambda step: 20 - step / 10 if step else 500), size=1, steps=100))

    def test_every_fiftieth_step_is_slow(self):
        for steps in 400, 3000:
            self.assert_alarms(
                self.alarms(self.stepping(lambda step: 199 if step % 50 == 49 else 0, "save"), size=1, steps=steps),
                r"^Slow steps: one in every 50 \(steps 49, 99 and so on\) takes 200 ms in place of 1.00 ms, .* in save")

    def test_the_steps_of_a_rank_that_is_always_slow_are_no_spikes(self):
        def step(job, number):
            job.work(lambda rank: 40 * jitter(rank, number) if rank == 2 else 1)
            job.meet()
        self.assert_alarms(self.alarms(step, NESTLOG_STEP="work"), "^A late rank: rank 2")

    def test_only_steps_that_were_slow_are_named(self):
        self.assert_alarms(self.alarms(self.stepping(lambda step: 99 if step in (5, 15, 20, 25, 35) else 4), 1, 40),
                           "^Slow steps: steps 5, 15, 20, 25 and 35 take 100 ms in place of 5.00 ms")
        self.assert_alarms(self.alarms(self.stepping(lambda step: 99 if step in (9, 19, 29) else 4), 1, 100),
                           "^Slow steps: steps 9, 19 and 29 take ")

    def test_a_slow_step_is_put_down_to_the_rank_and_path_that_the_others_waited_for(self):
        self.assert_alarms(
            self.alarms(late_and_writing, size=8, steps=600),
            r"^A late rank: rank 5 .* in assemble, .* of the run\), in about steps (199|20[01])-3(48|49|50)\. ",
            r"^Slow steps: one in every 100 \(steps 99, 199 and so on\) .*, "
            r"while the others wait for rank 0 in write\. ",
            r"^Serial work: rank 0 alone works 360 ms in write\. .* of the run\)\. ")
        self.assertIn(": 99, 199, 299, 399, 499, 599\n"
                      "In 99, 199, 299, 399, 499, 599 the others wait for rank 0 in write.\n",
                      self.nestlog("show", "run.xml", "--steps"))

    def test_a_delay_that_the_others_feel_in_their_next_step_is_one_spike(self):
        def step(job, number):
            job.step()
            job.work(lambda rank: 5)
            job.meet()
            job.work(lambda rank: 100 * (rank == 1 and number % 20 == 9), "write")
        self.assertRegex(self.alarms(step, size=2, steps=100)[0],
                         r"^Slow steps: one in every 20 \(steps 9, 29 and so on\) .* wait for rank 1 in write\. ")

    def test_without_steps_a_late_rank_comes_with_its_time(self):
        def step(job, number):
            job.work(lambda rank: 300 if rank == 2 and 10 <= number < 15 else 100)
            job.meet()
        self.assert_alarms(self.alarms(step), r"^A late rank: rank 2 .* of the run\), between 1\.10 s and 2\.50 s\. ")

    def test_one_slow_step(self):
        self.assert_alarms(self.alarms(self.stepping(lambda step: 99 if step == 31 else 4), size=1, steps=100),
                           "^A slow step: step 31 takes 100 ms in place of 5.00 ms, above all in solve")

    def memory_findings(self, allocate):
        script = alone()
        for step in range(40):
            allocate(script.iteration().at(100 * MS * step).begin("solve"), step).at(100 * MS * (step + 1)).end("solve")
        return [each for each in self.findings(self.record(script.finalize())) if not each.startswith(NO_ALARM)]

    def test_memory_grows_with_each_step(self):
        self.assert_alarms(self.memory_findings(lambda script, step: script.leak(2 * 10**6)),
                           r"^Memory keeps growing: .* or (1\.[89]|2\.[0-3])\d MB a step")

    def test_memory_that_is_taken_once_or_given_back_is_no_fault(self):
        self.assert_alarms(
            self.memory_findings(lambda script, step: script.leak(10**8 if step == 20 else 1).touch(10**6)))

    def test_threads_wait_for_each_other(self):
        script = alone().begin("region").here()
        script.on(thread=1).attach().at(1000 * MS).begin("barrier", "wait")
        script.call("barrier", 3000 * MS, 3001 * MS, "wait").on(thread=1).end("barrier")
        waiting, self_time = self.findings(self.record(script.end("region").finalize()))
        self.assertRegex(waiting,
                         "^Threads wait for each other in region: they lose a mean of 1.00 s .* work is uneven")
        self.assertEqual(self_time, "Most self time: region, 3.00 s (100.0%).")

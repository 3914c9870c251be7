"""nestlog recover."""
import os
import re
import signal

from faults.spool_case import SpoolCase, header_field, many_paths, stuck_job, with_header_field
from support.harness import NESTLOG, SECOND, Script, alone, said, started


class Deaths(SpoolCase):
    def test_no_kind_of_death_loses_a_call(self):
        deaths = [("signal", int(number)) for number in (signal.SIGKILL, signal.SIGSEGV, signal.SIGTERM)]
        for command, *arguments in deaths + [("abort",), ("exit", 1)]:
            with self.subTest(command=command, arguments=arguments):
                script = started().call("work", 0, 5).call("work", 5, 12).at(20).begin("last").barrier()
                getattr(script.on(1), command)(*arguments)
                self.spooled(script.barrier(), 3)
                self.recover()
                self.assert_row(self.paths("got.csv")["work"], ranks=3, calls=6, time_mean_ns=12, call_max_ns=7)
                self.assertEqual(self.positions(), ["ranks 0-2: last for 0 s"])

    def test_the_profile_is_the_one_that_a_view_would_have_been(self):
        script = Script().call("before init", 0, 1).mpi_init().init("world").call("forgotten", 1, 2).reset()
        script.metadata("grid", "coarse").metadata("grid", "fine").begin("[solve]").end("not open")
        for step in range(3):
            script.iteration().begin("step").add("io/written", 7, "B").gauge("peak", step)
            script.at(10 * step + 10).end("step")
        script.on(1).call("only here", 40, 45, "mpi")
        script.on(thread=1).call("kernel", 50, 60)
        many_paths(script, 6000).at(20000).begin("open")
        self.spooled(script.view("world", "run.csv,run.xml").die(), 2, NESTLOG_THRESHOLD="3")
        self.recover()
        self.assert_valid("got.xml")
        got, viewed = self.xml("got.xml"), self.xml()
        got.find("run").remove(got.find("run/fact[@kind='source']"))
        for run in got.find("run"), viewed.find("run"):
            run.remove(run.find("memory"))  # which the view has raised
        for node in got.iter("node"):
            node.attrib = {key: value for key, value in node.attrib.items() if not key.startswith("stopped")}
        for part in "run", "nodes":
            self.assertEqual(*([(item.tag, item.attrib) for item in root.find(part).iter()] for root in (got, viewed)))

    def test_the_programs_threshold_is_kept_whenever_it_was_set(self):
        for script, percent in (Script().threshold(4).init("null"), "4"), (alone().threshold(5).fork(), "5"):
            self.spooled(script.die(), NESTLOG_THRESHOLD="3")
            self.recover()
            self.assertEqual(self.xml("got.xml").find("run").get("threshold"), percent)

    def test_a_reset_counts_for_a_thread_that_has_not_seen_it(self):
        script = alone()
        script.on(thread=1).call("before", 0, 5)
        self.spooled(script.at(10).reset().call("after", 10, 13).die())
        self.recover()
        self.assertEqual(self.column("time_mean_ns", "got.csv"), {"": 3, "after": 3})


class Hangs(SpoolCase):
    def findings(self, script, end_s):
        """Of a job that is killed then. A worker's begin tells the time. Returns how each starts."""
        script.at(end_s * SECOND).on(thread=1).begin("worker")
        self.spooled(script.die(), 2)
        text = self.run_here(NESTLOG, "show", "spool", "--findings", env={"COLUMNS": "1000"}).stdout
        return re.findall(r"^\d\. (.*?)(?: takes| on |,)", text, re.MULTILINE)

    def uneven_work(self):
        script = started()
        script.on(0).call("work", 0, 10 * SECOND).call("MPI_Barrier", 10 * SECOND, 100 * SECOND, "mpi")
        script.on(1).call("work", 0, 100 * SECOND).call("MPI_Barrier", 100 * SECOND, 100 * SECOND, "mpi")
        return script

    def test_a_deadlock_adds_no_finding_and_hides_none(self):
        script = self.uneven_work().begin("halo").begin("MPI_Recv", "mpi")
        self.assertEqual(self.findings(script, 300), ["A late rank: rank 1", "Most self time: work"])

    def test_nor_does_a_rank_that_never_comes(self):
        script = self.uneven_work()
        script.on(0).begin("endless")
        script.on(1).begin("MPI_Recv", "mpi")
        self.assertEqual(self.findings(script, 300), ["A late rank: rank 1"])

    def test_a_short_last_wait_leaves_the_advice_on_its_call(self):
        script = started().call("MPI_Recv", 0, 100 * SECOND, "mpi").begin("MPI_Recv", "mpi")
        self.assertEqual(self.findings(script, 101), ["MPI_Recv"])


class Positions(SpoolCase):
    WHERE = ["rank 2: solve/halo/MPI_Waitall for 810 s", "ranks 0-1 and 3: solve/norm for 809 s to 812 s",
             "workers of ranks 0-3: worker for 0 s"]

    def setUp(self):
        super().setUp()
        self.spooled(stuck_job(4, 2).die(), 4)

    def test_open_events_count_and_are_marked(self):
        self.recover()
        self.assert_row(self.paths("got.csv")["solve/norm"], calls=3, time_max_ns=812 * SECOND)
        nodes = self.xml("got.xml").findall("nodes/node")
        self.assertEqual({node.get("name"): node.get("open") for node in nodes},
                         {"Main Stage": "0-3", "solve": "0-3", "done": None, "halo": "2", "MPI_Waitall": "2",
                          "norm": "0-1,3", "worker": "0-3"})
        self.assertEqual([nodes[int(position.get("node"))].get("name")
                          for position in self.xml("got.xml").findall("page/position")],
                         ["MPI_Waitall", "norm", "worker"])

    def test_they_are_in_the_page_and_in_the_text(self):
        self.recover()
        self.assertEqual(self.positions(), self.WHERE)
        for words in ("recover", "spool"), ("show", "got.xml"), ("show", "got.xml", "--findings"):
            self.assertIn("\n".join(["Where the ranks were", *self.WHERE, "\n"]), self.nestlog(*words).stdout)

    def test_they_pass_through_the_other_verbs(self):
        self.recover()
        self.nestlog("convert", "got.xml", "-o", "again.xml")
        self.assertEqual(self.read("again.xml"), self.read("got.xml"))
        self.nestlog("convert", "got.xml", "--rank", 2, "-o", "one.xml")
        self.assertEqual(self.positions("one.xml"), [self.WHERE[0], "workers of rank 2: worker for 0 s"])
        self.nestlog("convert", "got.xml", "--subtree", "solve/norm", "-o", "part.xml")
        self.assertEqual(self.positions("part.xml"), ["ranks 0-1 and 3: norm for 809 s to 812 s"])
        self.nestlog("merge", "got.xml", "one.xml", "--renumber", "-o", "both.xml")
        self.assertEqual(self.positions("both.xml")[:2],
                         ["ranks 2 and 4: solve/halo/MPI_Waitall for 810 s", self.WHERE[1]])

    def test_the_disks_of_two_hosts_can_be_recovered_apart_and_merged(self):
        self.recover()
        (self.folder / "other").mkdir()
        for file in self.spool_files()[2:]:
            file.rename(self.folder / "other" / file.name)
        for folder, missing in ("spool", "2-3"), ("other", "0-1"):
            self.nestlog("recover", folder, "-o", f"{folder}.xml")
            self.assertEqual(self.warnings(f"{folder}.xml")[0],
                             f"there is no recording of ranks {missing}; all figures are of the other ranks")
        self.nestlog("merge", "spool.xml", "other.xml", "-o", "both.xml")
        self.assertEqual(self.read("both.xml"), self.read("got.xml"))


class Jobs(SpoolCase):
    def test_two_jobs_in_one_folder_stay_apart(self):
        for name in "old", "new":
            self.start_script(alone().call(name, 0, 1).wait())
        old, new = (file.name.partition(".")[0] for file in self.spool_files())
        self.assertEqual(said(self.recover()), [f"this is the newest job, {new}; --job chooses another: {old}"])
        self.assertEqual(list(self.paths("got.csv")), ["", "new"])
        self.assertEqual(said(self.recover("--job", old)), [])
        self.assertEqual(list(self.paths("got.csv")), ["", "old"])
        self.assertEqual(said(self.recover("--job", "7", status=2)), [f"spool holds no job 7, only {new}, {old}"])

    def test_ranks_outside_the_communicator_are_not_missing(self):
        script = Script().mpi_init()
        for rank in 1, 2, 3:
            script.on(rank).init("1-3")
        self.spooled(script.die(), 5)
        self.spool_files()[-1].unlink()
        self.recover()
        self.assert_valid("got.xml")
        self.assertEqual([self.xml("got.xml").find("run").get(key) for key in ("ranks", "missing")], ["1-2", "3"])

    def test_a_folder_without_a_job_is_an_error(self):
        self.assertEqual(said(self.recover(status=2)), ["cannot read the folder spool: No such file or directory"])
        self.spooled(alone().finalize(), outputs="none")
        self.assertEqual(said(self.recover(status=2)),
                         ["spool holds no spool files; a job that ends well removes its own"])


class Damage(SpoolCase):
    def test_a_bad_file_is_skipped_by_name(self):
        self.spooled(started().call("work", 0, 5).die(), 3)
        first, file, _ = self.spool_files()
        whole = file.read_bytes()
        first_block, version = (header_field(whole, name, "I") for name in ("first_block", "version"))
        damages = [
            (b"", "it is cut short"),
            (whole[:len(whole) // 2], "it is cut short"),
            (b"x" * len(whole), "it does not start as a spool file does"),
            (with_header_field(whole, "version", "I", 99),
             f"its layout is version 99, not {version}; use the nestlog that the job ran with"),
            (whole[:first_block].ljust(len(whole), b"\0"), "the recording is damaged"),
            (with_header_field(whole, "ns_per_tick", "d", 1e200), "the recording is damaged"),
            (first.read_bytes(), "it is from another rank or job than its name says")]
        for content, cause in damages:
            file.write_bytes(content)
            self.assertEqual(said(self.recover()), [f"skipped spool/{file.name}: {cause}"])
            self.assert_row(self.paths("got.csv")["work"], ranks=2, time_mean_ns=5)
            self.assertEqual(self.xml("got.xml").find("run").get("missing"), "1")

    def test_two_names_that_have_become_one_are_one_path(self):
        self.spooled(alone().call("name A", 0, 5).call("name B", 5, 7).die())
        file, = self.spool_files()
        file.write_bytes(file.read_bytes().replace(b"name B", b"name A"))
        self.recover()
        self.nestlog("convert", "got.xml", "-o", "again.csv")
        self.assert_row(self.paths("again.csv")["name A"], calls=2, time_mean_ns=7, threads=1)

    def test_times_whose_sum_overflows_are_damage(self):
        script = alone()
        for number in range(9):
            script.call(f"e{number}", 0, 2**62)
        self.spooled(script.die())
        self.assertRegex(said(self.recover(status=2))[0], "^skipped .*: the recording is damaged$")

    def test_it_is_an_error_if_no_file_is_good(self):
        self.spooled(alone().die())
        file, = self.spool_files()
        file.unlink()
        os.mkfifo(file)
        self.assertEqual(said(self.recover(status=2)), [
            f"skipped spool/{file.name}: Illegal seek",
            f"spool holds no file of job {file.name.partition('.')[0]} that can be read"])
        self.assertEqual(self.files(), ["spool"])

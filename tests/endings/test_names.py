"""No profile takes the place of another that the user would want."""
import re

from adapters.profiled import PROGRAMS
from endings import cases
from endings.cases import ODD_SYSTEM
from support.harness import NESTLOG, alone, said


class Names(cases.Case):
    def test_a_run_without_outputs_prints_the_tree_and_writes_a_file_of_its_own(self):
        for count in 1, 2:
            result = self.run_here(NESTLOG, "run", PROGRAMS / "plain", ranks=2)
            line, = said(result)
            name = re.fullmatch(r"the profile is in (nestlog-plain-\d{8}-\d{6}-\d+.xml); open it in .*", line)[1]
            self.assertIn("\n  MPI_Waitall ", result.stderr)
            self.assertIn("plain: 2 ranks", self.show(name).stdout)
            self.assertEqual(len(self.files()), count)

    def test_a_linked_program_without_outputs_writes_no_file(self):
        self.play(alone(), outputs=None)
        self.assertEqual(self.files(), [])

    def test_three_launches_of_one_batch_job_give_three_profiles(self):
        for number in range(3):
            result = self.play(alone().call(f"launch {number}", 0, 1), outputs="%u-%j.csv", SLURM_JOB_ID="7", USER="me")
            self.assertEqual(len(said(result)), min(number, 1))
        self.assertRegex(said(result)[0], r"^me-7.csv is there already, so this profile is me-7.\d+.csv$")
        self.assertEqual(sorted(path for name in self.files() for path in self.paths(name) if path),
                         ["launch 0", "launch 1", "launch 2"])

    def test_a_process_replaces_its_own_view(self):
        self.assertEqual(self.play(alone().view("null").call("later", 0, 1), outputs="%p.csv").stderr, "")
        self.assertIn("later", self.paths(*self.files()))

    def test_the_user_is_known_without_variables(self):
        self.play(alone(), outputs="%u.csv", USER="", LOGNAME="../up")
        self.assertEqual(self.files(), [self.run_here("id", "-un").stdout.strip() + ".csv"])

    def test_stamps_of_whole_seconds_tell_this_run_from_the_one_before(self):
        def run(*names):
            for name in names:
                (self.folder / f"{name}.play").write_text("".join(alone().call(name, 0, 1).lines))
            self.run_here(NESTLOG, "run", "-o", "run.csv", "sh", "-c", 'for name; do "$0" $name.play; done',
                          self.player, *names, env={"LD_PRELOAD": ODD_SYSTEM, "ODD_STAMPS": "1"})
            return sorted(path for file in self.folder.glob("*.csv") for path in self.paths(file) if path)
        self.assertEqual(run("old"), ["old"])
        self.assertEqual(run("first", "second"), ["first", "second"])

    def test_a_missing_libxml2_is_said_at_init(self):
        soname = re.search(rb"libxml2\.so[.\d]*", NESTLOG.read_bytes())[0].decode()
        (self.folder / soname).write_text("not a library")
        result = self.play(alone().signal(9), outputs="run.csv,run.xml", status=-9, LD_LIBRARY_PATH=str(self.folder))
        self.assertEqual(said(result), ["cannot write run.xml: libxml2 cannot be loaded"])

    def test_a_file_is_on_the_disk_before_it_gets_its_name(self):
        (self.folder / "script").write_text("".join(alone().lines))
        trace = self.run_here(self.installed("/usr/bin/strace", "strace"), "-e", "trace=fsync,/^rename", self.player,
                              "script", env={"NESTLOG_OUTPUT": "run.csv"}).stderr
        self.assertEqual(re.findall(r"(?m)^(fsync|rename)", trace), ["fsync", "rename", "fsync"])

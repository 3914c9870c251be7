"""`nestlog env`, and the jobs of a shell that has run its code."""
import gzip

from sites.cases import PLAIN, Case
from support.harness import BUILD, NESTLOG, by_path, parse_csv, said

SHIM = str(BUILD.resolve() / "lib/libnestlog-site.so")
SLURM = {"USER": "alice", "SLURM_JOB_ACCOUNT": "physics", "PBS_JOBID": "77.head"}


class Code(Case):
    def variables(self, script, **env):
        lines = self.run_here("sh", "-euc", f"{script}\nenv -0", env=env).stdout.split("\0")
        names = "NESTLOG", "LD_PRELOAD", "ASAN_OPTIONS", "PETSC", "KOKKOS", "NVTX", "OMP_TOOL"
        return dict(line.split("=", 1) for line in lines if line.startswith(names))

    def test_it_keeps_the_users_values_and_may_be_run_again(self):
        code = self.code("--all", "--arguments") + self.code("--io").replace("\n", " ")
        self.assertEqual(self.variables(code, LD_PRELOAD="libm.so.6", ASAN_OPTIONS="a=1", NESTLOG="off"), {
            "LD_PRELOAD": f"libm.so.6:{SHIM}", "ASAN_OPTIONS": "verify_asan_link_order=0:a=1", "NESTLOG": "off",
            "NESTLOG_SITE_OUTPUT": f"{self.site}/%u-%j.xml.gz", "NESTLOG_SITE_IO": "on"})

    def test_outputs_are_from_the_root_and_stay_text(self):
        here = self.folder.resolve()
        for typed, meant in (("new/", f"{here}/new/%u-%j.xml.gz"), (" tmp.X ", f"{here}/tmp.X/%u-%j.xml.gz"),
                             ("%u/%j.xml, csv:/a/b", f"{here}/%u/%j.xml,csv:/a/b"),
                             ("/it's $(exit 3) `x` \\\"/", "/it's $(exit 3) `x` \\\"/%u-%j.xml.gz")):
            self.assertEqual(self.variables(self.code("-o", typed))["NESTLOG_SITE_OUTPUT"], meant)
        self.assertIn(f"'{here}/%u-%j.xml.gz'", self.run_here(NESTLOG, "env").stdout)

    def test_what_a_site_cannot_have_is_refused(self):
        for options, cause in ((["-o", "-"], "a site prints nothing"), (["-o", "svg:/a"], "cannot tell the format"),
                               (["-o", "csv:a"], "from the root"), (["--without", "mpi"], "only programs with MPI"),
                               (["--sync"], "no option --sync"), (["--watchdog", "1h"], "no option --watchdog")):
            result = self.run_here(NESTLOG, "env", *options, status=2)
            self.assertEqual(result.stdout, "")
            self.assertIn(cause, result.stderr)


class Jobs(Case):
    def test_a_job_is_profiled_unheard_and_without_its_arguments(self):
        self.assert_untouched(self.job(PLAIN, 0, "--password=hunter2", env=SLURM), "2\n")
        self.assertEqual(self.files(), ["site"])
        self.assertEqual(self.runs("file", "user", "account", "job", "program", "ranks", "ending"),
                         [(f"{self.site}/alice-77.head.xml.gz", "alice", "physics", "77.head", "plain", "2", "")])
        self.assertEqual(by_path(parse_csv(self.convert("csv")))["MPI_Allreduce"]["calls"], "2")
        text = gzip.decompress((self.site / "alice-77.head.xml.gz").read_bytes())
        self.assertNotIn(b"hunter2", text)
        self.assertNotIn(b"<script", text)
        (self.folder / "run.xml").write_bytes(text)
        self.assert_valid()

    def test_the_site_may_ask_for_the_arguments(self):
        self.job(PLAIN, 0, "wing", ranks=None, options=["--arguments"])
        self.assertIn(f"program,plain,{PLAIN} 0 wing,0\n", self.convert("facts-csv"))

    def test_a_process_without_mpi_does_not_load_the_library(self):
        result = self.job("sh", "-c", "grep -o 'libnestlog[^/]*$' /proc/self/maps | uniq; ls /proc/$$/task | wc -l",
                          ranks=None, options=["--all"])
        self.assert_untouched(result, "libnestlog-site.so\n1\n")
        self.assertEqual(list(self.site.iterdir()), [])

    def test_a_user_can_opt_out(self):
        self.assert_untouched(self.job(PLAIN, env={"NESTLOG": " OFF"}), "2\n")
        self.assertEqual(list(self.site.iterdir()), [])

    def test_nestlog_run_on_top_is_as_without_the_site(self):
        result = self.job(NESTLOG, "run", "--", PLAIN, 0, "mine", options=["--io"])
        self.assertRegex("".join(said(result)), "^the profile is in nestlog-plain-")
        profile, = self.folder.glob("*.xml")
        self.assertIn('0 mine"', profile.read_text())
        self.assertIn('name="MPI_Finalize"', profile.read_text())
        self.assertEqual(list(self.site.iterdir()), [])

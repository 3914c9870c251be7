"""The module file, as the two module systems read it."""
from sites.cases import PLAIN, Case

AWKWARD = "it's [a] $b {c} \"d\""


class System:
    def shell(self, script, *options):
        (self.folder / "modules").mkdir(exist_ok=True)
        (self.folder / "modules/nestlog").write_text(self.code("--modulefile", *options))
        result = self.run_here("bash", "-c", f". {self.start_file()}; module use {self.folder}/modules; {script}",
                               env={"HOME": str(self.folder), "LD_PRELOAD": "libm.so.6", "LC_ALL": "C.UTF-8"})
        self.assertEqual(result.stderr, "")
        return result.stdout

    def test_it_profiles_until_it_is_unloaded(self):
        self.assertEqual(self.shell(f"module load nestlog; {PLAIN}; module unload nestlog; {PLAIN}; "
                                    "echo $LD_PRELOAD $ASAN_OPTIONS ${!NESTLOG_SITE*}", "--stacks"),
                         "1\n1\nlibm.so.6 detect_leaks=0:detect_odr_violation=0\n")
        self.assertEqual(self.runs("program"), [("plain",)])

    def test_a_folders_name_stays_text(self):
        self.assertEqual(self.shell('module load nestlog; echo "$NESTLOG_SITE_OUTPUT"', "-o", f"/{AWKWARD}/"),
                         f"/{AWKWARD}/%u-%j.xml.gz\n")


class Lmod(System, Case):
    def start_file(self):
        return self.installed("/usr/share/lmod/lmod/init/bash", "lmod")


class EnvironmentModules(System, Case):
    def start_file(self):
        return self.conda("modules") / "init/bash"

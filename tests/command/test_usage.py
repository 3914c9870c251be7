import re
import shlex

from command.cases import CommandCase, solver
from support.harness import NESTLOG, SOURCE


class Usage(CommandCase):
    def verbs(self):
        return re.findall(r"^  (\w+) ", self.nestlog("--help"), re.MULTILINE)

    def test_version_is_the_projects(self):
        version = re.search(r"project\(nestlog VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[1]
        self.assertEqual(self.nestlog("--version"), f"nestlog {version}\n")

    def test_links_no_mpi(self):
        libraries = self.run_here("ldd", NESTLOG).stdout
        self.assertIn("libxml2", libraries)
        self.assertNotRegex(libraries, r"lib(mpi|nestlog)")

    def test_the_man_page_has_every_verb_and_option_and_no_other(self):
        page = self.run_here("man", "--warnings", "-l", SOURCE / "docs/nestlog.1",
                             env={"MANWIDTH": "200", "LC_ALL": "C"})
        self.assertEqual(page.stderr, "")
        helps = "".join(self.nestlog(verb, "--help").partition("Examples:")[0] for verb in self.verbs())
        self.assertEqual(set(re.findall(r"--\w[\w-]+", page.stdout)), {"--version", *re.findall(r"--\w[\w-]+", helps)})
        self.assertEqual(re.findall(r"^ +nestlog (\w+)", page.stdout.partition("DESCRIPTION")[0], re.MULTILINE),
                         self.verbs())

    def test_the_examples_in_the_help_run(self):
        self.record(solver(), 2, "run.xml,petsc-xml:petsc.xml")
        self.run_here("sh", "-c",
                      "cp petsc.xml job-output.txt;"
                      "for name in old new ocean air node1 main-1 main-2 run-2; do cp run.xml $name.xml; done")
        for verb in "show", "convert", "diff", "scale", "merge":
            examples = self.nestlog("help", verb).partition("Examples:\n")[2].splitlines()
            self.assertGreater(len(examples), 1)
            for example in examples:
                self.run_here("sh", "-c", example.replace("nestlog", shlex.quote(str(NESTLOG))))

    def test_mistakes_get_one_line(self):
        for arguments, message in {
            "run.xml": '"run.xml" is no verb; see nestlog --help',
            "show": "too few arguments; usage: nestlog show FILE [OPTION...]",
            "show a b": "too many arguments; usage: nestlog show FILE [OPTION...]",
            "show a --sum": "show has no option --sum; see nestlog show --help",
            "show a -o b": "show has no option --output; see nestlog show --help",
            "show a -xy": "show has no option -x; see nestlog show --help",
            "show a --flat=yes": "--flat takes no value",
            "show a --depth": "--depth needs a whole number, 0 or more",
            "show a --depth -1": '--depth needs a whole number, 0 or more, not "-1"',
            "show a --filter --flat": '--filter needs some text, not "--flat"',
            "show a --filter=--flat": "cannot read a: No such file or directory",
            "show a --threshold 0,5": '--threshold needs a percentage from 0 to 100, not "0,5"',
            "show a --sort size": '--sort needs one of time, self, calls, max, name, metric, not "size"',
            "show a --unit 10": '--unit needs a time in ns, us, ms or s, such as 10ms, not "10"',
            "convert a -o ,": '--output needs a list such as run.html,run.folded, not ","',
        }.items():
            self.assertEqual(self.refusal(*arguments.split()), message)

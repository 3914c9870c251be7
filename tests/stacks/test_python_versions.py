"""The other versions of Python, pytest, and a soak. NESTLOG_SOAK_SECONDS makes that longer."""
import os

from stacks import test_python
from stacks.sampled import SOURCES
from support.harness import said

SECONDS = int(os.environ.get("NESTLOG_SOAK_SECONDS", 2))


class Soaked:
    def soak(self, **env):
        result = self.script((SOURCES / "soak.py").read_text(), timeout=SECONDS + 120,
                             env={"NESTLOG_STACKS": "10000", "SECONDS": str(SECONDS), **env})
        self.assertEqual(result.stdout, "done\n")

    def test_frames_that_keep_changing_harm_nothing_and_get_no_wrong_callers(self):
        self.soak()
        leaves = [path.split("/") for path in self.paths() if path.endswith("/only_under_chain")]
        self.assertEqual({names[-2] for names in leaves}, {"chain"})


class Debian(Soaked, test_python.Case):
    claim_version = test_python.Debian.claim_version

    def test_wrong_offsets_harm_nothing(self):
        for minor in 10, 12, 13:
            self.python = self.interpreter()
            self.claim_version(minor)
            self.soak(PYTHONHOME="/usr")
            self.assertIn("_PyEval_EvalFrameDefault", " ".join(self.paths()))

    def test_it_works_under_pytest(self):
        self.need("pytest")
        self.script("import tools\ndef test_it(): tools.spin(0.2)", "-m", "pytest", "-p", "no:cacheprovider")
        self.assert_spent_in("app.test_it/tools.spin", 0.2)


class TooOld(test_python.Case):
    def interpreter(self):
        return self.conda("python3.9") / "bin/python"

    def test_it_gets_one_line(self):
        line, = said(self.script("print(1)"))
        self.assertIn("is not one of 3.10 to 3.14", line)


def on_conda(name):
    return type(name, (test_python.AnyVersion, Soaked, test_python.Case),
                {"interpreter": lambda case: case.conda(name) / "bin/python"})


Python310, Python312, Python313, Python314, FreeThreaded = map(
    on_conda, ["python3.10", "python3.12", "python3.13", "python3.14", "free-threaded"])

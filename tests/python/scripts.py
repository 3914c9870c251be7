"""What the tests of the Python package share. A class runs on Debian's Python, unless it is also `OnConda`."""
import shutil
import textwrap
from pathlib import Path

from adapters import profiled
from support import harness

HERE = Path(__file__).parent
PACKAGES = harness.BUILD / "lib/nestlog/python"
PREAMBLE = "import nestlog, clock\nfrom clock import spend\nclock.start()\n"


class Case(profiled.Case):
    def setUp(self):
        super().setUp()
        self.built("lib/nestlog/python/nestlog/_native.abi3.so")
        self.python, self.mpiexec = self.interpreter()
        self.installed_packages = self.folder / "site-packages"
        self.installed_packages.mkdir()
        shutil.copy(HERE / "clock.py", self.installed_packages)

    def interpreter(self):
        if harness.SANITIZERS:
            return harness.PYTHON, harness.MPIEXEC
        return self.installed("/usr/bin/python3", "python3"), harness.MPIEXEC

    def need(self, module):
        found = self.run_here(self.python, "-c", f"import importlib.util as u; exit(not u.find_spec('{module}'))",
                              status=None)
        if found.returncode:
            self.skipTest(f"needs {module} for {self.python}")

    def write(self, name, *parts):
        (self.folder / name).write_text("".join(map(textwrap.dedent, parts)))

    def start(self, *arguments, run=None, env=None, **options):
        """Starts Python; with `run`, under `nestlog run` with those options."""
        launcher = [] if run is None else [harness.NESTLOG, "run", *run, "--"]
        env = {"PYTHONPATH": f"{PACKAGES}:{self.installed_packages}", "PYTHONDONTWRITEBYTECODE": "1",
               "NESTLOG_OUTPUT": "run.csv,run.xml,ranks-csv:ranks.csv", **(env or {})}
        return self.run_here(*launcher, self.python, *arguments, env=env, mpiexec=self.mpiexec, **options)

    def script(self, code, **options):
        self.write("app.py", code)
        return self.start("app.py", **options)

    def timed(self, code, **options):
        """Runs code that has `nestlog` and `spend`, and returns (calls, time) by path."""
        self.write("app.py", PREAMBLE, code)
        self.assertEqual(self.start("app.py", **options).stderr, "")
        return {path: (int(row["calls"]), int(row["time_mean_ns"])) for path, row in self.paths().items() if path}

    def outputs(self):
        return [name for name in self.files() if name.endswith((".xml", ".csv"))]


class OnConda:
    """The newest Python, with MPICH, and the same binary of the package."""

    def interpreter(self):
        prefix = self.conda("mpich")
        return prefix / "bin/python", prefix / "bin/mpiexec"

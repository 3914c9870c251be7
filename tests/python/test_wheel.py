"""`pip install`, from the sources alone and without a network."""
import signal

from python import scripts
from support.harness import SOURCE

QUICKLY = "-DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG= -DNESTLOG_PAPI=OFF -DNESTLOG_STACKS=OFF -GNinja"
SCRIPT = """
    import nestlog
    from mpi4py import MPI
    def meet():
        with nestlog.event("marked"):
            MPI.COMM_WORLD.Barrier()
    meet()
    """


class Wheel(scripts.Case):
    def pip(self, python, *arguments, **options):
        self.run_here(python, "-m", "pip", "--isolated", *arguments, "--no-index", "--no-cache-dir", **options)

    def check(self, name, python, mpiexec):
        """In a new environment of that Python, which has its pip and its mpi4py."""
        environment = self.folder / name
        self.run_here(python, "-m", "venv", "--system-site-packages", "--without-pip", environment)
        self.pip(environment / "bin/python", "install", *self.folder.glob("*.whl"))
        self.run_here(environment / "bin/nestlog", "run", "--python-functions", "-o", "run.xml", "--",
                      environment / "bin/python", "app.py", ranks=2, mpiexec=mpiexec)
        calls = "import nestlog; print(nestlog.read('run.xml')['meet/marked/MPI_Barrier'].calls)"
        self.assertEqual(self.run_here(environment / "bin/python", "-c", calls).stdout, "2\n")
        (self.folder / "run.xml").unlink()

    def test_one_wheel_serves_every_python_and_mpi(self):
        self.need("pip")
        self.need("mpi4py")
        self.write("app.py", SCRIPT)
        self.run_here(self.python, "-B", "-c", "import wheel_builder; wheel_builder.build_sdist('.')",
                      env={"PYTHONPATH": str(SOURCE / "python")})
        self.pip(self.python, "wheel", *self.folder.glob("*.tar.gz"), env={"CMAKE_ARGS": QUICKLY}, timeout=600)
        self.assertRegex(" ".join(self.files()), r"nestlog-[\d.]+-cp39-abi3-linux_\w+\.whl")
        self.check("debian", self.python, self.mpiexec)

        command = self.folder / "debian/bin/nestlog"
        self.run_here(command, "run", "sh", "-c", "kill -PIPE $$", status=-signal.SIGPIPE)
        self.assertNotIn("LC_CTYPE", self.run_here("env", "-i", command, "run", "/usr/bin/env").stdout)

        conda = self.conda("mpich")
        self.check("conda", conda / "bin/python", conda / "bin/mpiexec")

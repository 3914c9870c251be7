"""Hosts in Python."""
import re

from adapters.profiled import SOURCES
from matrix import matrix
from matrix.matrix import Host
from python.scripts import PACKAGES

PYTHON = "/usr/bin/python3"

FUTURES = """
import nestlog
from mpi4py.futures import MPIPoolExecutor
if __name__ == "__main__":
    with MPIPoolExecutor() as pool:
        print(sum(pool.map(abs, range(10))))
"""
CHILD = """
import subprocess, sys
child = [sys.executable, "-c", "def work(): print(1)\\nwork()"]
print(subprocess.run(child, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout)
"""
PROFILER = """
import profile
def work(): pass
profiler = profile.Profile().runctx("work()", globals(), {})
print(sum(name == "work" for _, _, name in profiler.timings))
"""
SUITE = """
def test_work(capfd):
    print(sum(range(10**7)))
    assert capfd.readouterr() == ("49999995000000\\n", "")
"""
SERIAL_SOLVER = """
import ctypes
stubs = ctypes.CDLL("libdmumps_seq.so")
from mpi4py import MPI
from ctypes import byref, c_int
class Solver(ctypes.Structure):
    _fields_ = [("sym", c_int), ("par", c_int), ("job", c_int), ("comm", c_int), ("rest", ctypes.c_char * 20000)]
solver = Solver(0, 1, -1, -987654)
stubs.dmumps_c(byref(solver))
print(solver.job, MPI.COMM_WORLD.allreduce(1))
"""
POOL = """
import multiprocessing, sys
def square(number): return sum(range(10**6)) and number * number
if __name__ == "__main__":
    for method in "fork", "spawn", "forkserver":
        with multiprocessing.get_context(method).Pool(2) as pool:
            print(pool.map(square, range(4)))
"""
RESTLESS = """
import asyncio, greenlet, threading
def down(depth): return down(depth - 1) + 1 if depth else 0
async def wait(depth): return await wait(depth - 1) if depth else await asyncio.sleep(0, down(300))
def work(results): results.append(sum(eval(f"asyncio.run(wait({i % 9}))") for i in range(200)))
results = []
threads = [threading.Thread(target=work, args=[results]) for _ in range(3)]
for thread in threads: thread.start()
greenlet.greenlet(work).switch(results)
for thread in threads: thread.join()
print(results)
"""
MPI4PY = "from mpi4py import MPI, bench; bench.helloworld(MPI.COMM_WORLD)\n" + (SOURCES / "sum.py").read_text()


def script(code, *before, python=lambda case: PYTHON, env=None, **expected):
    def command(case):
        (case.folder / "test_app.py").write_text(code)
        return [python(case), "-B", *before, case.folder / "test_app.py"]
    settings = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUNBUFFERED": "", **(env or {})}
    return Host(command, env=lambda case: settings, **expected)


def on_conda(name):
    return script(MPI4PY, python=lambda case: case.conda(name) / "bin/python", calls={"MPI_Sendrecv": 2}, ranks=2,
                  mpiexec=lambda case: case.conda(name) / "bin/mpiexec", is_racy=True)


def with_pytest(case):
    case.installed("/usr/lib/python3/dist-packages/pytest", "python3-pytest")
    return PYTHON


Matrix = matrix.tests(
    futures=script(FUTURES, "-m", "mpi4py.futures", ranks=3,
                   env={"PYTHONPATH": str(PACKAGES), "NESTLOG_OUTPUT": "../run.csv"}),
    captured_child=script(CHILD, has_helpers=True),
    pools=script(POOL, has_helpers=True),
    restless_frames=script(RESTLESS, is_racy=True),
    profile_module=script(PROFILER),
    pytest=script(SUITE, "-m", "pytest", "-q", "-p", "no:cacheprovider", python=with_pytest,
                  steady=lambda text: re.sub(r"in [\d.]+s", "", text)),
    serial_mumps_beside_mpi=script(SERIAL_SOLVER, calls={"MPI_Bcast": None}, ranks=2),
    free_threaded=script("print(1)", python=lambda case: case.conda("free-threaded") / "bin/python"),
    mpi4py_on_open_mpi_5=on_conda("openmpi"),
    mpi4py_on_mpich=on_conda("mpich"),
)

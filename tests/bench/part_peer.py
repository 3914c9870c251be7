"""The same workloads through nestlog and through PETSc's nested log. pkg-config says which PETSc, if any."""
import os
import shutil
import tempfile
from pathlib import Path

from bench.figures import show
from support import harness

HERE = Path(__file__).parent
RANKS, LAUNCHES, PATIENCE = 2, 7, 300
# Ranks that yield the core in every wait would slow PETSc, which communicates for each path.
SETTINGS = {"OMPI_MCA_mpi_yield_when_idle": "0", "OMPI_MCA_hwloc_base_binding_policy": "core"}


class Logger:
    def __init__(self, program, mpiexec, folder):
        self.program, self.mpiexec, self.file = program, mpiexec, folder / "report.xml"

    def launch(self, ranks, *arguments):
        result = harness.run([self.mpiexec, "-n", ranks, self.program, *arguments], env=SETTINGS, timeout=PATIENCE)
        return [float(word) for word in result.stdout.split()]

    def pairs(self):
        floor, *pairs = self.launch(1, "pairs")
        return [ns / floor for ns in pairs]

    def report_ms(self, paths):
        ms = self.launch(RANKS, "report", paths // 1000, self.file)[0] / 1e6
        if self.file.read_bytes().count(b"inner ") < paths:
            raise AssertionError(f"{self.program} left paths out of its report")
        self.file.unlink()
        return ms


def ask_about_petsc(*options):
    return harness.run(["pkg-config", *options, "PETSc"], status=None).stdout.split()


def build_for_petsc(folder):
    """With the MPI that was installed beside it, if there is one."""
    path = os.pathsep.join([ask_about_petsc("--variable=prefix")[0] + "/bin", os.environ["PATH"]])
    harness.run([shutil.which("mpicc", path=path), "-O2", "-DWITH_PETSC", f"-I{harness.SOURCE}/src",
                 HERE / "side_by_side.c", HERE / "timing.c", "-o", folder / "petsc", "-lm",
                 f"-Wl,-rpath,{ask_about_petsc('--variable=libdir')[0]}", *ask_about_petsc("--cflags", "--libs")],
                env={"OMPI_CC": "cc", "MPICH_CC": "cc"})
    return Logger(folder / "petsc", shutil.which("mpiexec", path=path), folder)


def compare_pairs(nestlog, petsc):
    for name, ours, theirs in zip(["8 siblings", "10,000 paths"], nestlog.pairs(), petsc.pairs()):
        show(f"pair, {name}: PETSc / nestlog", theirs / ours, "x", aside=f"{theirs:.2f} / {ours:.2f} x floor")


def compare_reports(nestlog, petsc, version):
    small, large, theirs = [], [], []
    for _ in range(LAUNCHES):
        small.append(nestlog.report_ms(10_000))
        large.append(nestlog.report_ms(100_000))
        if petsc:
            theirs.append(petsc.report_ms(10_000))
    small, large = min(small), min(large)
    show("report: 100,000 paths / 10,000 paths", large / small, "x", at_most=13,
         aside=f"{large:.1f} ms / {small:.1f} ms")
    if petsc:
        has_present_log = [int(part) for part in version.split(".")[:2]] >= [3, 20]
        show("report, 10,000 paths: PETSc / nestlog", min(theirs) / small, "x",
             at_least=60 if has_present_log else 12, aside=f"{min(theirs):.0f} ms / {small:.1f} ms")
        theirs = petsc.report_ms(100_000)
        show("report, 100,000 paths: PETSc / nestlog", theirs / large, "x", aside=f"{theirs:.0f} ms / {large:.1f} ms")


def run():
    version = "".join(ask_about_petsc("--modversion"))
    print(f"beside PETSc {version}" if version else "pkg-config finds no PETSc to compare with", flush=True)
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as name:
        nestlog = Logger(harness.BUILD / "tests/bench/bench_side_by_side", harness.MPIEXEC, Path(name))
        petsc = build_for_petsc(Path(name)) if version else None
        if petsc:
            compare_pairs(nestlog, petsc)
        compare_reports(nestlog, petsc, version)

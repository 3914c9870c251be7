"""The same workloads through nestlog and through PETSc's nested log. pkg-config says which PETSc, if any."""
import os
import shutil
import tempfile
from pathlib import Path

from bench.figures import PINNED, Target, show, show_repeated
from support import harness

HERE = Path(__file__).parent
RANKS, PATIENCE = 2, 300
REPORT = "report of 10,000 paths: PETSc / nestlog"


class Logger:
    def __init__(self, program, mpiexec, folder):
        self.program, self.mpiexec, self.file = program, mpiexec, folder / "report.xml"

    def launch(self, ranks, *arguments):
        result = harness.run([self.mpiexec, "-n", ranks, self.program, *arguments], env=PINNED, timeout=PATIENCE)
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


def pair_trial(nestlog, petsc):
    return {(f"pair, {name}: PETSc / nestlog", "times"): theirs / ours
            for name, ours, theirs in zip(["8 siblings", "10,000 paths"], nestlog.pairs(), petsc.pairs())}


def report_trial(nestlog, petsc):
    small = nestlog.report_ms(10_000)
    figures = {("report of 10,000 paths", "ms"): small, ("report of 100,000 paths", "ms"): nestlog.report_ms(100_000)}
    return {**figures, (REPORT, "times"): petsc.report_ms(10_000) / small} if petsc else figures


def run():
    version = "".join(ask_about_petsc("--modversion"))
    print(f"beside PETSc {version}" if version else "pkg-config finds no PETSc to compare with", flush=True)
    with tempfile.TemporaryDirectory(prefix="nestlog-bench-") as name:
        nestlog = Logger(harness.BUILD / "tests/bench/bench_side_by_side", harness.MPIEXEC, Path(name))
        petsc = build_for_petsc(Path(name)) if version else None
        has_present_log = petsc and [int(part) for part in version.split(".")[:2]] >= [3, 20]
        show_repeated(lambda: report_trial(nestlog, petsc), {REPORT: Target(at_least=60)} if has_present_log else {})
        if petsc:
            show_repeated(lambda: pair_trial(nestlog, petsc))
            show("PETSc's report of 100,000 paths, once", petsc.report_ms(100_000), "ms")

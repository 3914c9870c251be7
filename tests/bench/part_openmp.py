"""What we add to a parallel region of two threads."""
import tempfile
from pathlib import Path

from bench.figures import show_repeated
from support import harness

# Prints the microseconds of an empty region, in the best of many short rounds.
SOURCE = r"""
#include <omp.h>
#include <stdio.h>
int main(void)
{
    double best = 1;
    for (int round = 0; round < 500; round++) {
        double start = omp_get_wtime();
        for (int i = 0; i < 100; i++) {
#pragma omp parallel num_threads(2)
            __asm__ volatile("");
        }
        double each = (omp_get_wtime() - start) / 100;
        best = each < best ? each : best;
    }
    printf("%f", 1e6 * best);
}
"""


def compare(runtime, ways):
    def trial():
        plain, recorded = (float(harness.run(command, env=settings).stdout) for command, settings in ways)
        return {(f"an empty region on {runtime} runtime takes", "us"): plain, ("  and we add", "us"): recorded - plain}
    show_repeated(trial)


def run():
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "regions")
        harness.run(["cc", "-O2", "-fopenmp", "-xc", "-", "-o", program], stdin=SOURCE.encode())
        on_llvm = [harness.NESTLOG, "run", "--llvm-openmp", "-o", "none", program]
        compare("LLVM's", [(on_llvm, {"OMP_TOOL": tool}) for tool in ("disabled", "enabled")])
        on_gcc = [harness.NESTLOG, "run", "--io", "-o", "none"]  # which records a program without MPI
        compare("GCC's", [([*on_gcc, "--without", "openmp", program], {}), ([*on_gcc, program], {})])

"""What the OpenMP adapter adds to a parallel region of two threads."""
import tempfile
from pathlib import Path

from bench.figures import show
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


def run():
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "regions")
        harness.run(["cc", "-O2", "-fopenmp", "-xc", "-", "-o", program], stdin=SOURCE.encode())
        command = [harness.NESTLOG, "run", "--llvm-openmp", "-o", "none", program]
        rounds = [[float(harness.run(command, env={"OMP_TOOL": tool}).stdout) for tool in ("disabled", "enabled")]
                  for _ in range(5)]
    plain, recorded = map(min, zip(*rounds))
    show("an empty region of two threads takes", recorded / plain, "times",
         aside=f"{recorded:.2f} us against {plain:.2f}, both on LLVM's runtime")

// Smooths a line of cells with Kokkos. It has only Kokkos's own labels. Try `mpirun -n 2 nestlog run --
// ./jacobi_kokkos`.
#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <mpi.h>

namespace
{
constexpr int cells = 100000, steps = 20;

double smooth()
{
    Kokkos::View<double *> now("now", cells), next("next", cells);
    Kokkos::parallel_for(
        "start", cells, KOKKOS_LAMBDA(int i) { now(i) = i % 2; });
    double own = 0, total = 0;
    for (int step = 0; step < steps; step++) {
        Kokkos::Profiling::pushRegion("step");
        Kokkos::parallel_for(
            "sweep", cells,
            KOKKOS_LAMBDA(int i) { next(i) = (now((i + cells - 1) % cells) + 2 * now(i) + now((i + 1) % cells)) / 4; });
        Kokkos::deep_copy(now, next);
        Kokkos::parallel_reduce(
            "sum", cells, KOKKOS_LAMBDA(int i, double &sum) { sum += now(i); }, own);
        MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        Kokkos::Profiling::popRegion();
    }
    return total / cells;
}
} // namespace

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    Kokkos::initialize(argc, argv);
    double mean = smooth();
    Kokkos::finalize();
    MPI_Finalize();
    std::printf("mean %.3f\n", mean);
    return std::fabs(mean - 0.5) > 1e-9;
}

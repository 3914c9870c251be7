// Integrates 4 / (1 + x^2) from 0 to 1 on finer and finer grids. It shows names made at run time, and that an
// exception closes the events that it leaves.
#include <cmath>
#include <cstdio>
#include <nestlog.hpp>
#include <stdexcept>
#include <string>

static double integrate(int intervals)
{
    nestlog::scope timed(std::to_string(intervals) + " intervals");
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double sum = 0;
    {
        NESTLOG_SCOPE("midpoints");
        if (intervals < 100)
            throw std::invalid_argument("too coarse");
        for (int i = rank; i < intervals; i += size) {
            double x = (i + 0.5) / intervals;
            sum += 4 / (1 + x * x);
        }
        nestlog_flops(6.0 * intervals / size);
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum / intervals;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    nestlog_init(MPI_COMM_WORLD);
    double pi = 0;
    {
        nestlog::scope refining(nestlog::stage("refine"));
        for (int intervals = 10; intervals <= 1000000; intervals *= 10) {
            try {
                pi = integrate(intervals);
            } catch (const std::invalid_argument &) {
                nestlog::scope skipping("skip");
            }
        }
    }
    MPI_Finalize();
    if (std::fabs(pi - std::acos(-1.0)) < 1e-9)
        return 0;
    std::fprintf(stderr, "wrong: %.12f\n", pi);
    return 1;
}

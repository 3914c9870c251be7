/* Solves Poisson's equation on the unit square by conjugate gradients with a multigrid preconditioner.
 * The five-point stencil is exact for the chosen solution, a cubic, so the answer can be checked. */
#include <getopt.h>
#include <math.h>
#include <nestlog.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "multigrid.h"

enum { MOST_ITERATIONS = 500, REFRESH_EVERY = 5 };

static const char usage[] = "usage: poisson [--size N] [--solves N] [--imbalance FACTOR]\n"
                            "  --size       intervals a side, a power of two (1024)\n"
                            "  --solves     how often to solve (4)\n"
                            "  --imbalance  the last rank gets this many times the rows of the others (1)\n";

typedef struct {
    long size, solves;
    double imbalance;
} options;

static int parse(int argc, char **argv, options *chosen)
{
    static const struct option known[] = {
        {"size", 1, NULL, 'n'}, {"solves", 1, NULL, 's'}, {"imbalance", 1, NULL, 'i'}, {0}};
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == 'n')
            chosen->size = strtol(optarg, NULL, 10);
        else if (option == 's')
            chosen->solves = strtol(optarg, NULL, 10);
        else if (option == 'i')
            chosen->imbalance = strtod(optarg, NULL);
        else
            return 0;
    }
    return optind == argc && chosen->size >= 4 && chosen->size <= 65536 && !(chosen->size & (chosen->size - 1)) &&
           chosen->solves > 0 && chosen->imbalance > 0;
}

static grid share_rows(const options *chosen, int rank, int size)
{
    int n = (int)chosen->size - 1;
    double rows = n / (size - 1 + chosen->imbalance);
    return (grid){n, 1 + (int)(rank * rows), rank == size - 1 ? n + 1 : 1 + (int)((rank + 1) * rows)};
}

static double cubic(double x)
{
    return x * (1 - x * x);
}

static void assemble(const grid *g, double *f)
{
    NESTLOG_SCOPE("assemble");
    double h = 1.0 / (g->n + 1);
    for (int row = g->first; row < g->end; row++)
        for (int column = 1; column <= g->n; column++)
            f[at(g, row, column)] = 6 * h * h * (column * h * cubic(row * h) + row * h * cubic(column * h));
    nestlog_flops(15 * points(g));
}

/* Returns the number of iterations. `work` is three fields. */
static int solve(const grid *g, multigrid *mg, const double *f, double *u, double *const work[3])
{
    NESTLOG_SCOPE("cg");
    double *r = work[0], *p = work[1], *q = work[2];
    combine(g, 0, f, 0, u);
    combine(g, 1, f, 0, r);
    double rz = 0, first_rz = 0;
    for (int iteration = 1; iteration <= MOST_ITERATIONS; iteration++) {
        nestlog_iteration();
        const double *z = multigrid_apply(mg, r);
        double next_rz = dot(g, r, z);
        first_rz = iteration == 1 ? next_rz : first_rz;
        combine(g, 1, z, iteration == 1 ? 0 : next_rz / rz, p);
        rz = next_rz;
        apply(g, p, q);
        double alpha = rz / dot(g, p, q);
        combine(g, alpha, p, 1, u);
        if (iteration % REFRESH_EVERY == 0) { /* the updated residual drifts from the true one */
            NESTLOG_SCOPE("refresh");
            apply(g, u, r);
            combine(g, 1, f, -1, r);
        } else {
            combine(g, -alpha, q, 1, r);
        }
        if (rz <= 1e-18 * first_rz)
            return iteration;
    }
    return MOST_ITERATIONS;
}

static double largest_error(const grid *g, const double *u)
{
    NESTLOG_SCOPE("check");
    double h = 1.0 / (g->n + 1), error = 0;
    for (int row = g->first; row < g->end; row++) {
        for (int column = 1; column <= g->n; column++) {
            double here = fabs(u[at(g, row, column)] - cubic(row * h) * cubic(column * h));
            error = isnan(here) ? INFINITY : fmax(error, here);
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return error;
}

static int run(const options *chosen, const grid *g, int rank)
{
    nestlog_begin(nestlog_stage("set-up"));
    double *fields[5];
    for (int i = 0; i < 5; i++)
        fields[i] = new_field(g);
    double *f = fields[0], *u = fields[1];
    multigrid mg;
    assemble(g, f);
    multigrid_build(&mg, g);
    nestlog_end(nestlog_stage("set-up"));

    nestlog_begin(nestlog_stage("solve"));
    int iterations = 0;
    for (long i = 0; i < chosen->solves; i++)
        iterations = solve(g, &mg, f, u, fields + 2);
    nestlog_end(nestlog_stage("solve"));

    nestlog_begin(nestlog_stage("output"));
    double error = largest_error(g, u);
    if (rank == 0)
        printf("%d x %d unknowns, %d iterations, largest error %.1e: %s\n", g->n, g->n, iterations, error,
               error < 1e-8 ? "correct" : "WRONG");
    nestlog_end(nestlog_stage("output"));

    multigrid_free(&mg);
    for (int i = 0; i < 5; i++)
        free(fields[i]);
    return error < 1e-8 ? 0 : 1;
}

int main(int argc, char **argv)
{
    int threading, rank, size, status = 2;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    options chosen = {1024, 4, 1};
    int is_valid = parse(argc, argv, &chosen);
    grid g = is_valid ? share_rows(&chosen, rank, size) : (grid){0};
    int has_rows = g.end > g.first;
    MPI_Allreduce(MPI_IN_PLACE, &has_rows, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (has_rows) {
        nestlog_init(MPI_COMM_WORLD);
        char text[32];
        snprintf(text, sizeof text, "%d x %d", g.n, g.n);
        nestlog_set_metadata("grid", text);
        status = run(&chosen, &g, rank);
        nestlog_finalize();
    } else if (rank == 0) {
        fputs(is_valid ? "poisson: a rank would get no rows; give a larger --size\n" : usage, stderr);
    }
    MPI_Finalize();
    return status;
}

#include "grid.h"

#include <nestlog.h>
#include <stdio.h>
#include <stdlib.h>

double *new_field(const grid *g)
{
    double *field = calloc(at(g, g->end + 1, 0), sizeof *field);
    if (!field) {
        fputs("poisson: out of memory\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 1);
        abort();
    }
    return field;
}

/* The category tells nestlog that this time is not work, which is how it finds imbalance. */
static nestlog_id communication(const char *name)
{
    return nestlog_register(NESTLOG_EVENT, name, SIZE_MAX, "mpi");
}

void exchange_halo(const grid *g, double *u)
{
    static nestlog_id halo;
    static nestlog_metric sent;
    static int rank, size;
    if (!halo) {
        halo = communication("halo");
        sent = nestlog_counter("halo/sent", "B");
        nestlog_describe(sent, "Halo sent", "Rows sent to the neighbouring ranks");
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
    }
    nestlog_begin(halo);
    int below = rank > 0 ? rank - 1 : MPI_PROC_NULL, above = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Irecv(&u[at(g, g->first - 1, 1)], g->n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&u[at(g, g->end, 1)], g->n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&u[at(g, g->first, 1)], g->n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&u[at(g, g->end - 1, 1)], g->n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, statuses);
    nestlog_add(sent, (double)sizeof *u * g->n * ((rank > 0) + (rank < size - 1)));
    nestlog_end(halo);
}

double dot(const grid *g, const double *a, const double *b)
{
    static nestlog_id reduction;
    if (!reduction)
        reduction = communication("allreduce");
    NESTLOG_SCOPE("dot");
    double sum = 0;
    for (size_t i = at(g, g->first, 0); i < at(g, g->end, 0); i++)
        sum += a[i] * b[i];
    nestlog_flops(2 * points(g));
    nestlog_begin(reduction);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    nestlog_end(reduction);
    return sum;
}

void combine(const grid *g, double a, const double *x, double b, double *y)
{
    NESTLOG_SCOPE("axpy");
    for (size_t i = at(g, g->first, 0); i < at(g, g->end, 0); i++)
        y[i] = a * x[i] + b * y[i];
    nestlog_flops(3 * points(g));
}

void apply(const grid *g, double *u, double *y)
{
    NESTLOG_SCOPE("matvec");
    exchange_halo(g, u);
    for (int row = g->first; row < g->end; row++)
        for (size_t i = at(g, row, 1); i <= at(g, row, g->n); i++)
            y[i] = stencil(g, u, i);
    nestlog_flops(5 * points(g));
}

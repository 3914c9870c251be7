#include "multigrid.h"

#include <nestlog.h>
#include <stdlib.h>
#include <string.h>

enum { SWEEPS = 2, COARSEST_SWEEPS = 20, ROWS_FOR_THREADS = 32 };

void multigrid_build(multigrid *mg, const grid *fine)
{
    NESTLOG_SCOPE("hierarchy");
    mg->count = 0;
    int fewest_rows = 1;
    for (grid g = *fine; fewest_rows > 0;) {
        mg->levels[mg->count++] = (level){g, new_field(&g), new_field(&g), new_field(&g)};
        g = (grid){g.n / 2, (g.first + 1) / 2, (g.end + 1) / 2}; /* a coarse row lies on every second fine one */
        int rows = g.end - g.first;
        MPI_Allreduce(&rows, &fewest_rows, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    }
}

void multigrid_free(multigrid *mg)
{
    for (int i = 0; i < mg->count; i++) {
        free(mg->levels[i].u);
        free(mg->levels[i].f);
        free(mg->levels[i].scratch);
    }
}

/* Damped Jacobi. Each thread attaches to this path, so that its "sweep" is recorded under it. */
static void smooth(level *on, int sweeps)
{
    NESTLOG_SCOPE("smooth");
    const grid *g = &on->g;
    nestlog_place here = nestlog_here();
    for (int sweep = 0; sweep < sweeps; sweep++) {
        exchange_halo(g, on->u);
        double *u = on->u, *next = on->scratch;
#pragma omp parallel if (g->end - g->first >= ROWS_FOR_THREADS)
        {
            nestlog_attach(here);
            NESTLOG_SCOPE("sweep");
            double rows = 0;
#pragma omp for nowait
            for (int row = g->first; row < g->end; row++) {
                for (size_t i = at(g, row, 1); i <= at(g, row, g->n); i++)
                    next[i] = u[i] + 0.2 * (on->f[i] - stencil(g, u, i));
                rows++;
            }
            nestlog_flops(8 * rows * g->n);
        }
        on->u = next;
        on->scratch = u;
    }
}

static void restrict_residual(level *fine, level *coarse)
{
    NESTLOG_SCOPE("restrict");
    const grid *g = &fine->g;
    double *r = fine->scratch;
    exchange_halo(g, fine->u);
    for (int row = g->first; row < g->end; row++)
        for (size_t i = at(g, row, 1); i <= at(g, row, g->n); i++)
            r[i] = fine->f[i] - stencil(g, fine->u, i);
    exchange_halo(g, r);
    for (int row = coarse->g.first; row < coarse->g.end; row++) {
        for (int column = 1; column <= coarse->g.n; column++) {
            size_t i = at(g, 2 * row, 2 * column), down = i - (size_t)g->n - 2, up = i + (size_t)g->n + 2;
            coarse->f[at(&coarse->g, row, column)] = r[i] + 0.5 * (r[i - 1] + r[i + 1] + r[down] + r[up]) +
                                                     0.25 * (r[down - 1] + r[down + 1] + r[up - 1] + r[up + 1]);
        }
    }
    nestlog_flops(6 * points(g) + 10 * points(&coarse->g));
}

static void prolong(level *coarse, level *fine)
{
    NESTLOG_SCOPE("prolong");
    exchange_halo(&coarse->g, coarse->u);
    for (int row = fine->g.first; row < fine->g.end; row++) {
        const double *down = &coarse->u[at(&coarse->g, row / 2, 0)], *up = &coarse->u[at(&coarse->g, (row + 1) / 2, 0)];
        for (int column = 1; column <= fine->g.n; column++) {
            int left = column / 2, right = (column + 1) / 2;
            fine->u[at(&fine->g, row, column)] += 0.25 * (down[left] + down[right] + up[left] + up[right]);
        }
    }
    nestlog_flops(5 * points(&fine->g));
}

const double *multigrid_apply(multigrid *mg, const double *r)
{
    NESTLOG_SCOPE("multigrid");
    level *finest = mg->levels, *coarsest = &mg->levels[mg->count - 1];
    memcpy(finest->f, r, at(&finest->g, finest->g.end, 0) * sizeof *r);
    for (level *on = finest; on <= coarsest; on++) {
        memset(on->u, 0, at(&on->g, on->g.end, 0) * sizeof *r);
        smooth(on, on == coarsest ? COARSEST_SWEEPS : SWEEPS);
        if (on < coarsest)
            restrict_residual(on, on + 1);
    }
    for (level *on = coarsest; on > finest; on--) {
        prolong(on, on - 1);
        smooth(on - 1, SWEEPS);
    }
    return finest->u;
}

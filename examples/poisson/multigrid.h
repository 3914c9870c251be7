/* A symmetric V-cycle, as a preconditioner. */
#ifndef MULTIGRID_H
#define MULTIGRID_H

#include "grid.h"

typedef struct {
    grid g;
    double *u, *f, *scratch;
} level;

typedef struct {
    level levels[32];
    int count;
} multigrid;

/* Coarsens for as long as every rank keeps a row. `fine->n` is one less than a power of two. */
void multigrid_build(multigrid *mg, const grid *fine);
void multigrid_free(multigrid *mg);

/* Roughly solves A z = r, and returns z, which is good until the next call. */
const double *multigrid_apply(multigrid *mg, const double *r);

#endif

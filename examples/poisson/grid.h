/* A square grid of n x n unknowns inside a boundary of zeros, shared out by rows. */
#ifndef GRID_H
#define GRID_H

#include <stddef.h>

typedef struct {
    int n;
    int first, end; /* this rank's rows, counted from 1 */
} grid;

/* A field holds the rank's rows, a halo row on each side, and the boundary columns. */
static inline size_t at(const grid *g, int row, int column)
{
    return (size_t)(row - g->first + 1) * (size_t)(g->n + 2) + (size_t)column;
}

static inline double points(const grid *g)
{
    return (double)g->n * (g->end - g->first);
}

/* The five-point Laplacian, times -h^2. */
static inline double stencil(const grid *g, const double *u, size_t i)
{
    return 4 * u[i] - u[i - 1] - u[i + 1] - u[i - (size_t)g->n - 2] - u[i + (size_t)g->n + 2];
}

/* Zeroed. */
double *new_field(const grid *g);
void exchange_halo(const grid *g, double *u);
double dot(const grid *g, const double *a, const double *b);

/* y = a x + b y */
void combine(const grid *g, double a, const double *x, double b, double *y);

/* y = A u */
void apply(const grid *g, double *u, double *y);

#endif

/* Counters and gauges: one cell for each (node, metric) that was used. */
#pragma once

#include "profile/combine.h"
#include "recorder/handler.h"

/* GCC moves an atomic double through an integer register, which doubles the cost of an add. A volatile access is the
 * same single move that Clang makes of the atomic one. */
#if defined(__clang__) || defined(__SANITIZE_THREAD__)
#define NL_LOAD_AMOUNT(cell) nl_atomic_load(&(cell)->amount)
#define NL_STORE_AMOUNT(cell, value) nl_atomic_store(&(cell)->amount, value)
#else
#define NL_LOAD_AMOUNT(cell) (*(volatile double *)&(cell)->amount)
#define NL_STORE_AMOUNT(cell, value) (NL_LOAD_AMOUNT(cell) = (value))
#endif

static inline void nl_cell_combine(nl_cell *cell, nestlog_metric metric, double amount)
{
    NL_STORE_AMOUNT(cell, nl_combine(metric < 0, NL_LOAD_AMOUNT(cell), amount));
}

static inline nl_cell *nl_find_cell(const nl_handler *handler, nestlog_metric metric)
{
    return nl_pair_map_find(&handler->tables[NL_CELLS], NL_CELLS, nl_pair(handler->top->index, metric)).entry;
}

/* Adds to the open event, paused or not. The metric must be known, and the amount finite. */
void nl_amounts_add(nl_handler *handler, nestlog_metric metric, double amount);

/* Counters and gauges: one cell for each (node, metric) that was used. */
#include "record/amounts.h"

#include <math.h>

#include "record/last_error.h"
#include "record/registry.h"

static inline void combine(nl_cell *cell, nestlog_metric metric, double amount)
{
    double before = nl_load(&cell->amount);
    if (metric > 0)
        nl_store(&cell->amount, before + amount);
    else if (amount > before)
        nl_store(&cell->amount, amount);
}

static inline nl_cell *find_cell(const nl_handler *handler, nestlog_metric metric)
{
    return nl_pair_map_find(&handler->tables[NL_CELLS], NL_CELLS, nl_pair(handler->top->index, metric)).entry;
}

void nl_amounts_add(nl_handler *handler, nestlog_metric metric, double amount)
{
    nl_found found;
    nl_cell blank = {.key = nl_pair(handler->top->index, metric)};
    if (nl_handler_entry(handler, NL_CELLS, &blank, handler->top->id, &found) == NESTLOG_OK)
        combine(found.entry, metric, amount);
}

__attribute__((noinline)) static void add_slowly(nestlog_metric metric, double amount)
{
    nl_handler *handler = nl_handler_get();
    if (!handler || handler->pauses)
        return;
    if (!find_cell(handler, metric) && !nl_metric_is_known(metric)) {
        nl_handler_note(handler, NL_FACT_BAD_AMOUNT, 0, handler->top->id);
        nl_refuse(NESTLOG_ERROR_ARGUMENT, "%d is not a metric", metric);
    } else if (!isfinite(amount)) {
        nl_handler_note(handler, NL_FACT_BAD_AMOUNT, metric, handler->top->id);
        nl_refuse(NESTLOG_ERROR_ARGUMENT, "an amount of \"%.200s\" is not a finite number", nl_metric_path(metric));
    } else {
        nl_amounts_add(handler, metric, amount);
    }
}

static inline void add(nestlog_metric metric, double amount)
{
    int64_t epoch = nl_load(&nl_epoch);
    if (epoch < 0)
        return;
    const nl_handler *handler = nl_this_handler;
    nl_cell *cell = NULL;
    if (NL_UNLIKELY(handler->quick_epoch != epoch || !isfinite(amount) || !(cell = find_cell(handler, metric))))
        add_slowly(metric, amount);
    else
        combine(cell, metric, amount);
}

void nestlog_add(nestlog_metric metric, double amount)
{
    add(metric, amount);
}

void nestlog_flops(double count)
{
    add(NL_FLOPS, count);
}

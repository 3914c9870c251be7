/* Counters and gauges: one cell for each (node, metric) that was used. */
#include "record/amounts.h"

#include <math.h>

#include "record/last_error.h"
#include "record/registry.h"

/* GCC moves an atomic double through an integer register, which doubles the cost of an add. A volatile access is the
 * same single move that Clang makes of the atomic one. */
#if defined(__clang__) || defined(__SANITIZE_THREAD__)
#define LOAD_AMOUNT(cell) nl_atomic_load(&(cell)->amount)
#define STORE_AMOUNT(cell, value) nl_atomic_store(&(cell)->amount, value)
#else
#define LOAD_AMOUNT(cell) (*(volatile double *)&(cell)->amount)
#define STORE_AMOUNT(cell, value) (LOAD_AMOUNT(cell) = (value))
#endif

static inline void combine(nl_cell *cell, nestlog_metric metric, double amount)
{
    STORE_AMOUNT(cell, nl_combine(metric < 0, LOAD_AMOUNT(cell), amount));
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

__attribute__((always_inline)) static inline void add(nestlog_metric metric, double amount)
{
    int64_t epoch = nl_atomic_load(&nl_epoch);
    if (epoch < 0)
        return;
    nl_handler *handler = nl_this_handler;
    if (NL_UNLIKELY(handler->quick_epoch != epoch || !isfinite(amount) || !metric)) {
        add_slowly(metric, amount);
        return;
    }
    uint64_t key = nl_pair(handler->top->index, metric);
    size_t slot = (uint32_t)metric % NL_COUNT(handler->recent_cells);
    nl_cell *cell = handler->recent_cells[slot].cell;
    if (NL_UNLIKELY(handler->recent_cells[slot].key != key)) {
        if (!(cell = find_cell(handler, metric))) {
            add_slowly(metric, amount);
            return;
        }
        handler->recent_cells[slot].key = key;
        handler->recent_cells[slot].cell = cell;
    }
    combine(cell, metric, amount);
}

NL_FAST_PATH void nestlog_add(nestlog_metric metric, double amount)
{
    add(metric, amount);
}

NL_FAST_PATH void nestlog_flops(double count)
{
    add(NL_FLOPS, count);
}

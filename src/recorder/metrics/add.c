/* nestlog_add and nestlog_flops, with their fast path. */
#include <math.h>

#include "recorder/last_error.h"
#include "recorder/metrics/amounts.h"
#include "recorder/registry.h"
#include "recorder/thread.h"

__attribute__((noinline)) static void add_on_slow_path(nestlog_metric metric, double amount)
{
    nl_handler *handler = nl_handler_get();
    if (!handler || handler->pauses)
        return;
    if (!nl_find_cell(handler, metric) && !nl_metric_is_known(metric)) {
        nl_count_warning(handler, NL_WARNING_BAD_AMOUNT, 0, handler->top->id);
        nl_set_error(NESTLOG_ERROR_ARGUMENT, "%d is not a metric", metric);
    } else if (!isfinite(amount)) {
        nl_count_warning(handler, NL_WARNING_BAD_AMOUNT, metric, handler->top->id);
        nl_set_error(NESTLOG_ERROR_ARGUMENT, "an amount of \"%.200s\" is not a finite number", nl_metric_path(metric));
    } else {
        nl_amounts_add(handler, metric, amount);
    }
}

NL_INLINE void add(nestlog_metric metric, double amount)
{
    int64_t epoch = nl_atomic_load(&nl_epoch);
    if (epoch < 0)
        return;
    nl_handler *handler = nl_this_handler;
    if (NL_UNLIKELY(handler->any_clock_epoch != epoch || !isfinite(amount) || !metric)) {
        add_on_slow_path(metric, amount);
        return;
    }
    uint64_t key = nl_pair(handler->top->index, metric);
    size_t slot = (uint32_t)metric % NL_COUNT(handler->recent_cells);
    nl_cell *cell = handler->recent_cells[slot].cell;
    if (NL_UNLIKELY(handler->recent_cells[slot].key != key)) {
        if (!(cell = nl_find_cell(handler, metric))) {
            add_on_slow_path(metric, amount);
            return;
        }
        handler->recent_cells[slot].key = key;
        handler->recent_cells[slot].cell = cell;
    }
    nl_cell_combine(cell, metric, amount);
}

NL_FAST_PATH void nestlog_add(nestlog_metric metric, double amount)
{
    add(metric, amount);
}

NL_FAST_PATH void nestlog_flops(double count)
{
    add(NL_FLOPS, count);
}

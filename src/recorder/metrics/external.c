#include "recorder/metrics/external.h"

#include "recorder/last_error.h"
#include "recorder/metrics/amounts.h"
#include "recorder/registry.h"

enum { MOST_COUNTERS = 8 };

static struct {
    nestlog_metric metric; /* a slot keeps it for good, so a thread's bit never comes to mean another */
    const volatile double *_Atomic total;
    _Atomic double taken;
} slots[MOST_COUNTERS];

nestlog_status nl_external_follow(nl_handler *handler, nestlog_metric metric, const double *total)
{
    if (metric < 0 || !nl_metric_is_known(metric))
        return nl_set_error(NESTLOG_ERROR_ARGUMENT, "%d is not a counter", metric);
    nl_external_read(handler);
    nl_lock();
    int slot = 0;
    while (slot < MOST_COUNTERS && slots[slot].metric && slots[slot].metric != metric)
        slot++;
    if (slot < MOST_COUNTERS && !slots[slot].metric)
        slots[slot].metric = metric;
    if (slot < MOST_COUNTERS && slots[slot].total != total) {
        slots[slot].taken = total ? *total : 0;
        slots[slot].total = total;
    }
    nl_unlock();
    if (slot == MOST_COUNTERS)
        return nl_set_error(NESTLOG_ERROR_LIMIT, "at most %d counters can be followed", MOST_COUNTERS);
    handler->external_counters =
        total ? handler->external_counters | 1u << slot : handler->external_counters & ~(1u << slot);
    return NESTLOG_OK;
}

void nl_external_take_gains(nl_handler *handler, bool are_kept)
{
    for (unsigned slot = 0; handler->external_counters >> slot; slot++) {
        const volatile double *total = handler->external_counters >> slot & 1 ? slots[slot].total : NULL;
        if (!total)
            continue;
        double before = slots[slot].taken, now = *total;
        bool has_changed = now != before && isfinite(now);
        if (has_changed && atomic_compare_exchange_strong(&slots[slot].taken, &before, now) && are_kept && now > before)
            nl_amounts_add(handler, slots[slot].metric, now - before);
    }
}

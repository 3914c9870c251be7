#include "adapters/kokkos/spaces.h"

#include <nestlog/record.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adapters/shared/id_cache.h"
#include "rawdata/cells.h"

static nestlog_metric make_gauge(const void *space)
{
    char path[sizeof(nl_kokkos_space) + 32];
    snprintf(path, sizeof path, "kokkos/memory/%.*s", (int)sizeof(nl_kokkos_space), (const char *)space);
    nestlog_metric gauge = nestlog_gauge(path, "B");
    nestlog_describe(gauge, NULL, "The most that Kokkos held in this space after an allocation");
    return gauge;
}

void nl_kokkos_space_change(const nl_kokkos_space *space, int64_t bytes)
{
    static nl_id_cache gauges;
    static _Atomic int64_t held_by_gauge[NL_MAX_METRICS + 1];
    nestlog_metric gauge = nl_cached_id(&gauges, space->name, strnlen(space->name, sizeof space->name), make_gauge);
    int number = abs(gauge); /* from 1; the sign tells a gauge from a counter */
    if (!number || number > NL_MAX_METRICS)
        return;
    int64_t held = atomic_fetch_add(&held_by_gauge[number], bytes) + bytes;
    if (bytes > 0)
        nestlog_add(gauge, (double)held);
}

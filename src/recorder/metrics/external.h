/* External counters: running totals that another library keeps, such as PETSc's flops. What they gain goes to the open
 * event. */
#pragma once

#include "recorder/handler.h"

/* As nestlog_follow. */
nestlog_status nl_external_follow(nl_handler *handler, nestlog_metric metric, const double *total);

void nl_external_take_gains(nl_handler *handler, bool are_kept);

/* Before the open event changes. As with all amounts, the gains of a paused thread are dropped. */
static inline void nl_external_read(nl_handler *handler)
{
    if (handler->external_counters)
        nl_external_take_gains(handler, !handler->pauses);
}

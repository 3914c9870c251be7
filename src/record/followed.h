/* Other libraries' running totals, whose gains go to the event that is open. */
#ifndef NL_RECORD_FOLLOWED_H
#define NL_RECORD_FOLLOWED_H

#include "record/handler.h"

/* As nestlog_follow. */
nestlog_status nl_follow(nl_handler *handler, nestlog_metric metric, const double *total);

void nl_followed_take_gains(nl_handler *handler, bool are_kept);

/* Before the open event changes. As with all amounts, the gains of a paused thread are dropped. */
static inline void nl_followed_read(nl_handler *handler)
{
    if (handler->followed)
        nl_followed_take_gains(handler, !handler->pauses);
}

#endif

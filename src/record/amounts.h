#ifndef NL_AMOUNTS_H
#define NL_AMOUNTS_H

#include "record/handler.h"

/* Adds to the open event, paused or not. The metric must be known, and the amount finite. */
void nl_amounts_add(nl_handler *handler, nestlog_metric metric, double amount);

#endif

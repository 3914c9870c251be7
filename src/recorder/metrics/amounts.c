#include "recorder/metrics/amounts.h"

void nl_amounts_add(nl_handler *handler, nestlog_metric metric, double amount)
{
    nl_found found;
    nl_cell blank = {.key = nl_pair(handler->top->index, metric)};
    if (nl_handler_entry(handler, NL_CELLS, &blank, handler->top->id, &found) == NESTLOG_OK)
        nl_cell_combine(found.entry, metric, amount);
}

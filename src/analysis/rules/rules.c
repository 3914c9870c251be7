#include "analysis/rules/rules.h"

double nl_stakes_of(const nl_inquiry *inquiry, nl_finding_kind kind)
{
    double sum = 0;
    NL_EACH (const nl_finding, finding, inquiry->found.list.items, inquiry->found.list.count)
        sum += finding->kind == kind ? finding->stake_ns : 0;
    return sum;
}

void *nl_for_each_node(nl_inquiry *inquiry, size_t item_size)
{
    void *items = nl_zeroed(inquiry->profile->nodes.count, item_size);
    inquiry->found.list.failed |= !items;
    return items;
}

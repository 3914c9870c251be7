#include "analysis/rules/rules.h"

double nl_stakes_of(const nl_rule_context *context, nl_finding_kind kind)
{
    double sum = 0;
    NL_EACH (const nl_finding, finding, context->found.list.items, context->found.list.count)
        sum += finding->kind == kind ? finding->stake_ns : 0;
    return sum;
}

void *nl_for_each_node(nl_rule_context *context, size_t item_size)
{
    void *items = nl_zeroed(context->profile->nodes.count, item_size);
    context->found.list.failed |= !items;
    return items;
}

/* Finds names that keep the ranks' paths from being merged. */
#include <stdlib.h>

#include "analysis/rules/rules.h"
#include "profile/numbered.h"

/* A path that only one rank can have is uneven by its name alone. */
static void withdraw_imbalances(nl_rule_context *context, const nl_numbered *numbered)
{
    bool *is_within = nl_zeroed_per_node(context, sizeof *is_within);
    if (!is_within)
        return;
    for (uint32_t i = 0; i < numbered->nodes.count; i++)
        is_within[numbered->nodes.items[i]] = true;
    for (uint32_t i = 1; i < context->profile->nodes.count; i++)
        is_within[i] |= is_within[context->profile->nodes.items[i].parent];
    NL_KEEP(nl_finding, finding, &context->found.list,
            finding->kind != NL_FOUND_IMBALANCE || !is_within[finding->node]);
    free(is_within);
}

/* It costs the program no time, but it may mislead every other rule. So it goes with all the run at stake. */
void nl_find_numbered_names(nl_rule_context *context)
{
    nl_numbered numbered = nl_numbered_find(context->profile);
    const nl_numbered_set *largest = numbered.sets.items;
    NL_EACH (const nl_numbered_set, set, numbered.sets.items, numbered.sets.count)
        largest = set->members.count > largest->members.count ? set : largest;
    if (numbered.sets.count) {
        withdraw_imbalances(context, &numbered);
        nl_finding finding =
            nl_finding_of(NL_FOUND_NUMBERED_NAMES, context->run_ns, numbered.nodes.items[largest->members.first]);
        finding.numbered_paths = numbered.nodes.count;
        nl_tell(context, finding);
    }
    context->found.list.failed |= !nl_numbered_free(&numbered);
}

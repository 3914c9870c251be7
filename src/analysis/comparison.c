#include "analysis/comparison.h"

#include <stdlib.h>

#include "profile/filter.h"

static bool *choose_paths(const nl_profile *shape, const char *filter)
{
    bool *is_chosen = filter ? nl_path_matches(shape, filter) : nl_zeroed(shape->nodes.count, sizeof(bool));
    for (uint32_t i = 0; is_chosen && i < shape->nodes.count; i++)
        is_chosen[i] |= i ? is_chosen[shape->nodes.items[i].parent] : !filter;
    return is_chosen;
}

bool nl_compare(nl_comparison *comparison, const nl_study *study, const char *filter, nl_gate gate)
{
    const nl_profile *owner;
    const nl_metric *metric = nl_study_metric(study, &owner);
    *comparison = (nl_comparison){.study = study,
                                  .whole = study->metric ? NL_OF_AMOUNT : NL_OF_TIME,
                                  .self = study->metric ? NL_OF_SELF_AMOUNT : NL_OF_SELF,
                                  .adds_up = !study->metric || (metric && !metric->is_gauge),
                                  .is_chosen = choose_paths(study->shape, filter),
                                  .gate = gate};
    return comparison->is_chosen != NULL;
}

void nl_comparison_free(nl_comparison *comparison)
{
    free(comparison->is_chosen);
    free(comparison->regressions.items);
}

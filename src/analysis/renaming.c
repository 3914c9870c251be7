#include "analysis/renaming.h"

#include <stdlib.h>

static double growth_of(const nl_comparison *comparison, uint32_t node, nl_figure figure)
{
    return nl_shown(comparison, NL_NEW, node, figure) - nl_shown(comparison, NL_OLD, node, figure);
}

/* The chosen site that grew most stands for its event. */
static bool plan_events(nl_trial *trials, const nl_comparison *comparison)
{
    const nl_profile *shape = comparison->study->shape;
    struct {
        uint32_t sites, worst;
    } *events = nl_zeroed(shape->nodes.count, sizeof *events);
    if (!events)
        return false;
    for (uint32_t i = 0; i < shape->nodes.count; i++) {
        nl_kind kind = nl_node_kind(shape, &shape->nodes.items[i]);
        if (kind == NL_FUNCTION_KIND || (i && kind == NL_OTHER) || !comparison->is_chosen[i])
            continue;
        uint32_t event = comparison->study->events[i], worst = events[event].worst;
        if (!events[event].sites++ ||
            growth_of(comparison, i, comparison->whole) > growth_of(comparison, worst, comparison->whole))
            events[event].worst = i;
    }
    for (uint32_t event = 0; event < shape->nodes.count; event++)
        if (events[event].sites)
            trials[events[event].worst] =
                (nl_trial){.is_judged = true, .figure = events[event].sites > 1 ? NL_OF_ALL_SITES : comparison->whole};
    free(events);
    return true;
}

/* A path's *anchor* is the nearest, from itself up, that has no function in it. Work can move between an anchor and the
 * paths that hang from it, but no further. */
static bool plan_functions(nl_trial *trials, const nl_comparison *comparison)
{
    const nl_profile *shape = comparison->study->shape;
    struct {
        uint32_t anchor;
        double lost; /* by the path itself, and by those below it that have the same anchor */
    } *paths = nl_zeroed(shape->nodes.count, sizeof *paths);
    if (!paths)
        return false;
    for (uint32_t i = 1; i < shape->nodes.count; i++) {
        const nl_node *node = &shape->nodes.items[i];
        bool may_be_function = nl_is_function(shape, node) || nl_node_kind(shape, node) == NL_OTHER;
        uint32_t above = paths[node->parent].anchor;
        paths[i].anchor = may_be_function || above != node->parent ? above : i;
    }
    for (uint32_t i = shape->nodes.count; i--;) {
        paths[i].lost += fmax(-growth_of(comparison, i, comparison->self), 0);
        if (paths[i].anchor != i)
            paths[shape->nodes.items[i].parent].lost += paths[i].lost;
    }
    for (uint32_t i = 0; i < shape->nodes.count; i++)
        if (nl_is_function(shape, &shape->nodes.items[i]))
            trials[i] = (nl_trial){
                .is_judged = true, .figure = comparison->whole, .moved = paths[paths[i].anchor].lost - paths[i].lost};
    free(paths);
    return true;
}

/* A function has no calls, and its peak of a gauge is within its event's. */
nl_trial *nl_plan_trials(const nl_comparison *comparison)
{
    nl_trial *trials = nl_zeroed(comparison->study->shape->nodes.count, sizeof *trials);
    if (trials && plan_events(trials, comparison) && (!comparison->adds_up || plan_functions(trials, comparison)))
        return trials;
    free(trials);
    return NULL;
}

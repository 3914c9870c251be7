#include "viewers/options/changes.h"

#include <math.h>

#include "analysis/comparison.h"

/* A path that one run hides and another spends much time in belongs near the top, though its change is unknown. */
static double apparent_change(const nl_comparison *comparison, uint32_t node, nl_figure figure)
{
    return fabs(nl_shown(comparison, NL_NEW, node, figure) - nl_shown(comparison, NL_OLD, node, figure));
}

static double weight_of(const nl_view *view, uint32_t node)
{
    static const nl_figure figures[] = {[NL_BY_TIME] = NL_OF_TIME,
                                        [NL_BY_SELF] = NL_OF_SELF,
                                        [NL_BY_CALLS] = NL_OF_CALLS,
                                        [NL_BY_MAX] = NL_OF_SLOWEST,
                                        [NL_BY_METRIC] = NL_OF_AMOUNT};
    if (view->sort == NL_BY_NAME)
        return 0;
    return apparent_change(view->comparison, node, view->sort ? figures[view->sort] : view->comparison->self);
}

/* The change that the rows are sorted by; or all of a path that came or went. */
static double at_stake(const nl_view *view, uint32_t node)
{
    const nl_comparison *comparison = view->comparison;
    bool is_in_both = nl_side(comparison, NL_OLD, node)->is_there && nl_side(comparison, NL_NEW, node)->is_there;
    bool sorts_by_whole = view->sort == NL_BY_TIME || view->sort == NL_BY_MAX || view->sort == NL_BY_METRIC;
    return apparent_change(comparison, node, is_in_both && !sorts_by_whole ? comparison->self : comparison->whole);
}

nl_changes nl_changes_of(const nl_view *view)
{
    const nl_comparison *comparison = view->comparison;
    const nl_profile *shape = view->profile;
    bool is_of_time = comparison->whole == NL_OF_TIME;
    double threshold_ns = shape->about.threshold / 100 * nl_side(comparison, NL_NEW, 0)->of[NL_OF_SLOWEST].median;
    nl_changes changes = {.rows = nl_zeroed(shape->nodes.count, sizeof(nl_weighted))};
    for (uint32_t i = 0; changes.rows && i < shape->nodes.count; i++) {
        double stake = at_stake(view, i);
        if (!comparison->is_chosen[i] || !(stake > 0))
            continue;
        changes.has_unknown |= nl_is_obscured(comparison, i);
        if (is_of_time && stake < threshold_ns) {
            changes.below_threshold++;
            continue;
        }
        const char *name = view->sort == NL_BY_NAME ? nl_node_name(shape, &shape->nodes.items[i]) : NULL;
        changes.rows[changes.count++] = (nl_weighted){.weight = weight_of(view, i), .name = name, .index = i};
    }
    nl_sort_weighted(changes.rows, changes.count);
    if (view->most_rows && changes.count > view->most_rows)
        changes.left_out = changes.count - view->most_rows;
    changes.count -= changes.left_out;
    return changes;
}

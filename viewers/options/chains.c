#include "viewers/options/chains.h"

#include "profile/query.h"

bool nl_is_above_threshold(const nl_profile *profile, uint32_t index, double threshold_ns)
{
    const nl_node *node = &profile->nodes.items[index];
    return nl_node_kind(profile, node) != NL_OTHER && nl_node_slowest_ns(profile, node) >= threshold_ns;
}

typedef struct {
    uint32_t shown, hidden, last_shown;
    double hidden_ns;
} children;

static children children_of(const nl_profile *profile, uint32_t index, double threshold_ns)
{
    children all = {0};
    NL_EACH_CHILD (child, profile, index) {
        if (nl_is_above_threshold(profile, child, threshold_ns)) {
            all.shown++;
            all.last_shown = child;
        } else {
            all.hidden++;
            all.hidden_ns += nl_node_mean(profile, &profile->nodes.items[child], NL_THREAD_TIME);
        }
    }
    return all;
}

static bool is_link(const nl_profile *profile, uint32_t index, double threshold_ns)
{
    const nl_node *node = &profile->nodes.items[index];
    if (!nl_is_function(profile, node))
        return false;
    children all = children_of(profile, index, threshold_ns);
    const nl_node *next = &profile->nodes.items[all.last_shown];
    return all.shown == 1 && nl_is_function(profile, next) && !nl_is_runtime(profile, next) &&
           nl_node_meaning(profile, next).category != NL_OF_NESTLOG &&
           nl_node_mean(profile, node, NL_THREAD_TIME) - nl_node_mean(profile, next, NL_THREAD_TIME) < threshold_ns;
}

bool nl_is_passed_over(const nl_profile *profile, uint32_t index, double threshold_ns)
{
    const nl_node *node = &profile->nodes.items[index];
    return index && is_link(profile, index, threshold_ns) &&
           (nl_node_meaning(profile, node).category == NL_UNNAMED || is_link(profile, node->parent, threshold_ns));
}

bool nl_has_row_for_hidden(const nl_profile *profile, uint32_t index, double threshold_ns)
{
    children all = children_of(profile, index, threshold_ns);
    if (!nl_is_function(profile, &profile->nodes.items[index]))
        return all.hidden > 0;
    return all.hidden && all.shown && all.hidden_ns >= threshold_ns;
}

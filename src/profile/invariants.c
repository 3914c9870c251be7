/* What debug builds assert of every profile that is built or merged. */
#include <string.h>

#include "profile/profile.h"

static bool names_are_sorted(const nl_profile *profile)
{
    for (uint32_t i = 1; i < profile->names.count; i++) {
        const nl_name *a = &profile->names.items[i - 1], *b = a + 1;
        if (a->kind != b->kind ? a->kind > b->kind
                               : strcmp(nl_text_of(profile, a->text), nl_text_of(profile, b->text)) >= 0)
            return false;
    }
    return true;
}

static bool metrics_are_sorted(const nl_profile *profile)
{
    const nl_metric *metrics = profile->metrics.items;
    for (uint32_t i = 1; i < profile->metrics.count; i++)
        if (strcmp(nl_text_of(profile, metrics[i - 1].path), nl_text_of(profile, metrics[i].path)) >= 0)
            return false;
    return true;
}

static bool children_are_in_order(const nl_profile *profile, uint32_t index)
{
    const nl_node *nodes = profile->nodes.items, *previous = NULL;
    NL_EACH_CHILD (child, profile, index) {
        const nl_node *node = &nodes[child];
        if (node->parent != index || node->depth != nodes[index].depth + 1 ||
            (previous && previous->name >= node->name))
            return false;
        previous = node;
    }
    return true;
}

static bool spans_are_within(const nl_profile *profile, const nl_node *node)
{
#define IS_WITHIN(array) (!node->array.count || node->array.first + node->array.count <= profile->array.count)
    return IS_WITHIN(positions) && IS_WITHIN(amounts) && IS_WITHIN(activities) && IS_WITHIN(teams) &&
           IS_WITHIN(loops) && IS_WITHIN(steps) && IS_WITHIN(lines) && IS_WITHIN(occupancies) && IS_WITHIN(sizes) &&
           IS_WITHIN(rows);
}

bool nl_profile_is_sound(const nl_profile *profile)
{
    if (!profile->nodes.count || profile->nodes.items->descendants != profile->nodes.count - 1)
        return false;
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        if (!children_are_in_order(profile, i) || !spans_are_within(profile, &profile->nodes.items[i]))
            return false;
    return names_are_sorted(profile) && metrics_are_sorted(profile);
}

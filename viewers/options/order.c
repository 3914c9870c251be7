#include "viewers/options/order.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "profile/query.h"
#include "tables/amounts.h"
#include "tables/files.h"

static int compare_weighted(const void *left, const void *right)
{
    const nl_weighted *a = left, *b = right;
    int order =
        isnan(a->weight) || isnan(b->weight) ? !isnan(b->weight) - !isnan(a->weight) : NL_COMPARE(b->weight, a->weight);
    if (!order && a->name && b->name)
        order = strcasecmp(a->name, b->name);
    return order ? order : NL_COMPARE(a->index, b->index);
}

void nl_sort_weighted(nl_weighted *items, uint32_t count)
{
    nl_sort(items, count, sizeof *items, compare_weighted);
}

static double weight_of(const nl_view *view, uint32_t index, uint32_t metric)
{
    const nl_node *node = &view->profile->nodes.items[index];
    if (nl_node_kind(view->profile, node) == NL_OTHER)
        return NAN;
    switch (view->sort) {
    case NL_BY_SELF:
        return (double)nl_node_thread_self(view->profile, index);
    case NL_BY_CALLS:
        return nl_node_mean(view->profile, node, NL_CALLS);
    case NL_BY_MAX:
        return nl_node_slowest_ns(view->profile, node);
    case NL_BY_NAME:
        return 0;
    case NL_BY_METRIC:
        return nl_node_metric(view->profile, node, metric);
    default:
        return (double)node->over_ranks[NL_THREAD_TIME].sum;
    }
}

uint32_t *nl_tree_order(const nl_view *view)
{
    const nl_profile *profile = view->profile;
    uint32_t *order = nl_zeroed(profile->nodes.count, sizeof *order), metric = nl_view_metric(view);
    nl_weighted *children = nl_zeroed(profile->nodes.count, sizeof *children);
    /* A node's position is known by the time that it is reached, and fixes those of its children. */
    for (uint32_t at = 0; order && children && at < profile->nodes.count; at++) {
        uint32_t count = 0, next = at + 1, parent = order[at];
        NL_EACH_CHILD (child, profile, parent) {
            const char *name = view->sort == NL_BY_NAME ? nl_node_name(profile, &profile->nodes.items[child]) : NULL;
            children[count++] = (nl_weighted){.weight = weight_of(view, child, metric), .name = name, .index = child};
        }
        nl_sort_weighted(children, count);
        NL_EACH (const nl_weighted, child, children, count) {
            order[next] = child->index;
            next += 1 + profile->nodes.items[child->index].descendants;
        }
    }
    if (!children) {
        free(order);
        order = NULL;
    }
    free(children);
    return order;
}

nl_weighted *nl_files_by_time(const nl_profile *profile)
{
    nl_weighted *order = nl_zeroed(profile->files.count, sizeof *order);
    if (!order)
        return NULL;
    for (uint32_t i = 0; i < profile->files.count; i++)
        order[i] = (nl_weighted){.weight = (double)nl_file_ns(&profile->files.items[i]), .index = i};
    nl_sort_weighted(order, profile->files.count);
    return order;
}

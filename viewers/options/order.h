#pragma once

#include "viewers/options/view.h"

/* An item, and the figure to sort it by. */
typedef struct {
    double weight;
    const char *name; /* may be NULL */
    uint32_t index;
} nl_weighted;

/* Heaviest first, the unknown last, and ties by name, in either case, and then by index. */
void nl_sort_weighted(nl_weighted *items, uint32_t count);

/* The indices of the nodes, depth first, with siblings in the view's order and `other` last. The caller frees them.
 * NULL if out of memory. */
uint32_t *nl_tree_order(const nl_view *view);

/* The rows of files, the costliest first. The caller frees them. NULL if out of memory. */
nl_weighted *nl_files_by_time(const nl_profile *profile);

/* The rows of a comparison. */
#pragma once

#include "viewers/options/order.h"

typedef struct {
    nl_weighted *rows; /* the paths that changed, may have, came or went, in the view's order. NULL if out of memory */
    uint32_t count;
    uint32_t below_threshold, left_out; /* the second are past the view's `most_rows` */
    bool has_unknown;                   /* some change is, among the rows or not */
} nl_changes;

/* The caller frees the rows. */
nl_changes nl_changes_of(const nl_view *view);

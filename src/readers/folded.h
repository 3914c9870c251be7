/* Folded stacks from any tool: frames joined by semicolons, blanks, and the weight of the last frame. A comparison of
 * two runs has two weights. */
#pragma once

#include "io/input.h"

/* Start with all zero but the input. */
typedef struct {
    nl_input *input;
    nl_u128 total_ns;
    uint64_t stacks, skipped, first_skipped_line;
    uint64_t nested; /* the stacks that have a semicolon */
    /* The first bad weight. It counts only at the end, since the lines may yet turn out to be a job's output. */
    char complaint[128];
    uint64_t complaint_line;
    /* Two weights on a line look like a name that ends in a number. These tell them apart over the whole file. */
    uint64_t pairs, callers, numbered_callers;
    nl_string sides[2];          /* while every line has had two: the stacks of each run */
    NL_ARRAY(uint64_t) prefixes; /* and the hashes of what stands before the two */
} nl_folded;

/* Takes a trimmed line apart. False if it has no weight and is no comment. */
bool nl_folded_take(nl_folded *stacks, char *line);

/* Completes the builder; or, of a comparison, gives the input its `sides`. */
bool nl_folded_finish(nl_folded *stacks);
void nl_folded_free(nl_folded *stacks);

/* Lays a loop's steps along the timeline, to tell which path and which rank made some of them slow. */
#pragma once

#include "analysis/own_code.h"
#include "analysis/steps.h"
#include "profile/sample_times.h"

typedef struct {
    nl_step_series series;
    uint32_t node;
    double steps[NL_MOST_TIMELINE_SAMPLES]; /* the one that each sample is in, with its fraction; negative for none */
} nl_step_map;

/* The node must have steps. The map is as exact as the timeline if the loop is entered once, and else an estimate. */
void nl_step_map_make(nl_step_map *map, const nl_profile *profile, uint32_t node);

/* The deepest owner in the loop that has most of the work and of the waiting caused in the chosen bins, beyond what it
 * has in the others; and the rank that has most of that. */
typedef struct {
    uint32_t node; /* NL_NONE if there is none, or too few samples tell */
    int32_t rank;  /* -1 if it is no one rank's */
    bool failed;   /* for lack of memory */
} nl_step_cause;

nl_step_cause nl_step_cause_of(const nl_step_map *map, const nl_own_code *code, const bool *is_chosen);

/* The same for one bin. */
nl_step_cause nl_cause_of_bin(const nl_step_map *map, const nl_own_code *code, uint32_t bin);

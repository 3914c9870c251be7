/* Any number of runs side by side, on the union of their paths. Runs that repeat each other form a group: a comparison
 * has two groups, and a scaling study has one for each size. */
#pragma once

#include "analysis/activities.h"

#define NL_CALLS_AS_METRIC "calls" /* unless a metric has that path */

typedef enum {
    NL_OF_TIME,    /* thread time, as a mean over ranks */
    NL_OF_SELF,    /* the same, less the children's */
    NL_OF_SLOWEST, /* the time of the slowest thread of any rank; of the root, the elapsed time of the run */
    NL_OF_CALLS,   /* as a mean over ranks */
    NL_OF_AMOUNT,  /* of the study's metric, over all ranks */
    NL_OF_SELF_AMOUNT,
    NL_FIGURES
} nl_figure;

/* Over the runs of a group, with zero for one that lacks the path. NaN if any does not know it. */
typedef struct {
    double median, least, most;
} nl_repeated;

typedef struct {
    nl_repeated of[NL_FIGURES];
    bool is_there, has_estimated_calls;
} nl_group_path;

typedef struct {
    const char *name;
    nl_profile *profile;
    uint64_t group_key; /* runs with the same form a group, and groups are in its order */
    uint32_t *places;   /* of each of its nodes, in the shape */
} nl_study_run;

typedef struct {
    nl_span runs;         /* the quickest first */
    nl_group_path *paths; /* for each node of the shape */
    nl_split split;       /* of its middle runs, as far as all runs of the study know it */
} nl_group;

/* Start with all zero, and a metric if one is wanted. */
typedef struct {
    const char *metric;
    NL_ARRAY(nl_study_run) runs;
    nl_profile *shape; /* only names and nodes. Its threshold is that of the run added last */
    NL_ARRAY(nl_group) groups;
} nl_study;

/* Takes the profile over. False if out of memory. */
bool nl_study_add(nl_study *study, const char *name, nl_profile *profile, uint64_t group_key);

/* Makes the shape and the groups. The roots match whatever their names. If any run does not know stages from events,
 * names alone are matched. False if out of memory. */
bool nl_study_align(nl_study *study);
void nl_study_free(nl_study *study);

/* The run in the middle of a group, by elapsed time; of an even number, the quicker or the slower of the two. */
const nl_study_run *nl_middle_run(const nl_study *study, const nl_group *group, bool takes_slower);

/* The study's metric, as its last run describes it; NULL if it has none, or counts calls. */
const nl_metric *nl_study_metric(const nl_study *study, const nl_profile **owner);

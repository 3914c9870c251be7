/* Any number of runs side by side, on the union of their paths. Runs that repeat each other form a group: a comparison
 * has two groups, and a scaling study has one for each size. */
#pragma once

#include "analysis/activities.h"
#include "analysis/hidden.h"
#include "analysis/own_code.h"

#define NL_CALLS_AS_METRIC "calls" /* unless a metric has that path */

typedef enum {
    NL_OF_TIME,    /* thread time, as a mean over ranks */
    NL_OF_SELF,    /* the same, less the children's */
    NL_OF_SLOWEST, /* the time of the slowest thread of any rank; of the root, the elapsed time of the run */
    NL_OF_CALLS,   /* as a mean over ranks */
    NL_OF_AMOUNT,  /* of the study's metric, over all ranks */
    NL_OF_SELF_AMOUNT,
    NL_OF_MOST_AMOUNT, /* on one rank */
    NL_OF_ALL_SITES,   /* the amount, or without a metric the time, of the path's event over all its call sites */
    NL_FIGURES
} nl_figure;

/* Over the runs of a group, with zero for one that never entered the path, and without one that hides it. NaN if the
 * group hides the path, or any run does not know the figure. */
typedef struct {
    double median, least, most;
} nl_repeated;

typedef struct {
    nl_repeated of[NL_FIGURES];
    bool is_there;     /* in any run */
    bool is_hidden;    /* in some run, and there in none */
    bool has_any_site; /* whether some call site of its event is there */
    bool has_estimated_calls;
} nl_group_path;

typedef struct {
    const char *name;
    nl_profile *profile;
    uint64_t group_key; /* runs with the same form a group, and groups are in its order */
    uint32_t *places;   /* of each of its nodes, in the shape */
    nl_hiding hiding;
    nl_presence *presence; /* for each node of the shape; NULL if it hides none */
} nl_study_run;

typedef struct {
    nl_span runs;         /* the quickest first */
    nl_group_path *paths; /* for each node of the shape */
    nl_split split;       /* of its middle runs, as far as all runs of the study know it */
} nl_group;

typedef struct {
    uint64_t hash; /* of its path */
    nl_task task;
} nl_study_task;

/* Start with all zero, and a metric if one is wanted. */
typedef struct {
    const char *metric;
    NL_ARRAY(nl_study_run) runs;
    nl_profile *shape; /* only names and nodes. Its threshold is that of the run added last */
    /* For each node: whether it is an `other` that sums different paths in different runs, and so has no change. */
    bool *is_unlike;
    /* For each node, a number below the count of nodes. Paths of an event that differ only in sampled functions are its
     * *call sites*, and share one. A function has that of the event above it. */
    uint32_t *events;
    NL_ARRAY(nl_group) groups;
    NL_ARRAY(nl_study_task) tasks; /* the paths that have taken in all functions below them, as input or output */
} nl_study;

/* Takes the run's profile over. Its places and presence are left to the study. False if out of memory. */
bool nl_study_add(nl_study *study, nl_study_run run);

/* Makes the shape and the groups. The roots match whatever their names. If any run does not know stages from events,
 * names alone are matched. False if out of memory. */
bool nl_study_align(nl_study *study);
void nl_study_free(nl_study *study);

static inline bool nl_run_hides(const nl_study_run *run, uint32_t node)
{
    return run->presence && run->presence[node].is_hidden;
}

nl_task nl_study_task_of(const nl_study *study, uint64_t hash);

/* The run in the middle of a group, by elapsed time; of an even number, the quicker or the slower of the two. */
const nl_study_run *nl_middle_run(const nl_study *study, const nl_group *group, bool takes_slower);

/* The study's metric, as its last run describes it; NULL if it has none, or counts calls. */
const nl_metric *nl_study_metric(const nl_study *study, const nl_profile **owner);

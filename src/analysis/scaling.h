/* What stops scaling, and why: the groups of a study by their size, each against the smallest. */
#pragma once

#include "analysis/attribution.h"
#include "analysis/efficiency.h"
#include "analysis/study.h"

/* A path that loses much at one size. No time is in two of them. */
typedef struct {
    uint32_t node;
    bool is_rest; /* there are others below it, and it stands for what they leave */
    nl_attribution loss;
} nl_culprit;

typedef struct {
    const nl_group *group;
    nl_figure cost; /* what should shrink: the time or, if the study has a metric, the most of it on one rank */
    uint32_t ranks, threads;
    double times_larger; /* than the smallest */
    double ideal;        /* the fraction of the smallest run's time that it should take */
    /* Of its middle runs; NaN where unknown. The first is the ideal time outside MPI, over the real one. */
    double work_efficiency;
    nl_efficiency efficiency;
    /* For each path and those below it: its attribution less the ideal one. If the study is not split, this is the time
     * of the slowest rank less the ideal, held as work. NaN if it is unknown, because the path is hidden. */
    nl_attribution *losses;
    NL_ARRAY(nl_culprit) culprits; /* the worst first */
} nl_scale;

typedef struct nl_scaling {
    const nl_study *study;
    bool is_weak;
    bool is_split;             /* into work, waiting and transfer */
    bool has_threads;          /* in any run */
    const char *programs[2];   /* a run's, and that of a run of another program; NULL where there is none */
    bool has_common_paths;     /* between the smallest size and each other, as far as they have any but MPI's */
    NL_ARRAY(nl_scale) scales; /* the smallest first */
    uint32_t focus;            /* the deepest path that holds half of the largest size's loss; or the root */
} nl_scaling;

/* With a metric, all that is in nanoseconds is in its unit, and threads do not count.
 * Groups the runs by their ranks and threads, and aligns the study. False if out of memory; free it either way. */
bool nl_scaling_make(nl_scaling *scaling, nl_study *study, bool is_weak);
void nl_scaling_free(nl_scaling *scaling);

/* By the slowest rank, and the median of the repeats. The first two are NaN if either size lacks the path, and all
 * are if either hides it. */
typedef struct {
    double speedup, efficiency, lost_ns;
} nl_progress;

nl_progress nl_progress_of(const nl_scaling *scaling, const nl_scale *scale, uint32_t node);

static inline const nl_scale *nl_largest(const nl_scaling *scaling)
{
    return &scaling->scales.items[scaling->scales.count - 1];
}

static inline bool nl_is_of_one_program(const nl_scaling *scaling)
{
    return !scaling->programs[1] && scaling->has_common_paths;
}

/* Layouts of the same number of threads in all are one size. */
static inline bool nl_says_how_it_scales(const nl_scaling *scaling)
{
    return nl_is_of_one_program(scaling) && nl_largest(scaling)->times_larger > 1;
}

static inline nl_repeated nl_cost_at(const nl_scale *scale, uint32_t node)
{
    return scale->group->paths[node].of[scale->cost];
}

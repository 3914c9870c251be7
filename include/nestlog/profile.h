/* Reading the merged tree that nestlog_reduce returns.
 *
 * Nodes are numbered depth first from the root, 0, with siblings by kind and name. So the first child of `node` is
 * node + 1, and its next sibling is node + 1 + NESTLOG_DESCENDANTS. Texts live as long as the profile.
 * A NULL profile is empty, and what does not exist reads as NULL, -1 or NaN. */
#ifndef NESTLOG_PROFILE_H
#define NESTLOG_PROFILE_H

#include "record.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nestlog_profile nestlog_profile;

/* The kind of a node that comes from stacks. Its category is the path of its library. */
enum { NESTLOG_FUNCTION = 2 };

typedef enum {
    NESTLOG_PARENT = 0, /* -1 for the root */
    NESTLOG_DESCENDANTS = 1,
    NESTLOG_DEPTH = 2,
    NESTLOG_KIND = 3,       /* a nestlog_kind, or NESTLOG_FUNCTION */
    NESTLOG_RANKS = 4,      /* how many entered */
    NESTLOG_OPEN_RANKS = 5, /* on how many it was still open */
    NESTLOG_THREADS = 6     /* the most on one rank */
} nestlog_property;

typedef enum {
    NESTLOG_TIME_NS = 0, /* inclusive, on the main thread */
    NESTLOG_SELF_NS = 1,
    NESTLOG_OUTSIDE_MPI_NS = 2,
    NESTLOG_CALLS = 3,
    NESTLOG_THREAD_TIME_NS = 4, /* inclusive, summed over a rank's threads */
    NESTLOG_CALL_NS = 5         /* one call: its statistics are over calls, and name no rank */
} nestlog_quantity;

/* Over all the ranks that the profile covers: one that never entered the path counts as zero. */
typedef enum {
    NESTLOG_MEAN = 0,
    NESTLOG_SUM = 1,
    NESTLOG_STDDEV = 2,
    NESTLOG_MIN = 3,
    NESTLOG_MAX = 4,
    NESTLOG_MIN_RANK = 5,
    NESTLOG_MAX_RANK = 6
} nestlog_statistic;

NESTLOG_API void nestlog_profile_free(nestlog_profile *profile);
NESTLOG_API int64_t nestlog_profile_nodes(const nestlog_profile *profile);

/* The node at `path`, written as in the CSV: "Main Stage/solve/halo". The root's name may be left out. */
NESTLOG_API int64_t nestlog_profile_find(const nestlog_profile *profile, const char *path);

NESTLOG_API const char *nestlog_node_name(const nestlog_profile *profile, int64_t node);
NESTLOG_API const char *nestlog_node_category(const nestlog_profile *profile, int64_t node);

/* The same for a path in every run (docs/formats.md); 0 if there is no such node. */
NESTLOG_API uint64_t nestlog_node_hash(const nestlog_profile *profile, int64_t node);
NESTLOG_API int64_t nestlog_node_property(const nestlog_profile *profile, int64_t node, nestlog_property property);
NESTLOG_API double nestlog_node_value(const nestlog_profile *profile, int64_t node, nestlog_quantity quantity,
                                      nestlog_statistic statistic);

/* The inclusive amount of the metric at the path `metric`. */
NESTLOG_API double nestlog_node_metric(const nestlog_profile *profile, int64_t node, const char *metric,
                                       nestlog_statistic statistic);

/* One rank's time, self time, calls or thread time; NaN if that is no detailed rank (NESTLOG_DETAIL). */
NESTLOG_API double nestlog_node_on_rank(const nestlog_profile *profile, int64_t node, nestlog_quantity quantity,
                                        int rank);

#ifdef __cplusplus
}
#endif

#ifdef NESTLOG_DISABLE
/* There is never a profile to read. Texts are "" here, since compilers warn of a constant NULL for %s. */
#define nestlog_profile_free(profile) ((void)(profile))
#define nestlog_profile_nodes(profile) ((void)(profile), (int64_t)0)
#define nestlog_profile_find(profile, path) ((void)(profile), (void)(path), (int64_t)-1)
#define nestlog_node_name(profile, node) ((void)(profile), (void)(node), "")
#define nestlog_node_category(profile, node) ((void)(profile), (void)(node), "")
#define nestlog_node_hash(profile, node) ((void)(profile), (void)(node), (uint64_t)0)
#define nestlog_node_property(profile, node, what) ((void)(profile), (void)(node), (void)(what), (int64_t)-1)
#define nestlog_node_value(profile, node, what, which) \
    ((void)(profile), (void)(node), (void)(what), (void)(which), __builtin_nan(""))
#define nestlog_node_metric(profile, node, metric, which) nestlog_node_value(profile, node, metric, which)
#define nestlog_node_on_rank(profile, node, what, rank) nestlog_node_value(profile, node, what, rank)
#endif

#endif

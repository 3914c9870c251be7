/* A *profile* is the merged tree of a run, as flat arrays that refer to each other by index. It holds no pointers into
 * itself, so sending it is sending the arrays. Merging and pruning make a new one.
 *
 *   name           a kind and a text, such as the event "halo" (name.h)
 *   node           one path: a name under a parent
 *   span           a range of items in one of the arrays
 *   table          one kind of data of a node or of the run, with its own file in src/tables
 *   covered ranks  those whose data is in the profile; one that never entered a path counts as zero there
 *   kept ranks     those that also have rows of their own (`detail_ranks`)
 *
 * Invariants, which nl_profile_is_sound checks: names and metrics are sorted and distinct. Nodes are in depth-first
 * order from the root, with siblings in the order of their names. A node's spans lie within their arrays. */
#pragma once

#include "base/error.h"
#include "profile/combine.h"
#include "profile/name.h"
#include "profile/stat.h"

#define NL_DEFAULT_THRESHOLD 0.01

/* Sorted by path. */
typedef struct {
    nl_text path, unit, label, description;
    bool is_gauge;
    bool has_rate; /* a gauge has none, nor has what the heap holds */
} nl_metric;

typedef enum {
    NL_TIME = NESTLOG_TIME_NS,
    NL_SELF = NESTLOG_SELF_NS,
    NL_OUTSIDE_MPI = NESTLOG_OUTSIDE_MPI_NS,
    NL_CALLS = NESTLOG_CALLS,
    NL_THREAD_TIME = NESTLOG_THREAD_TIME_NS,
    NL_QUANTITIES
} nl_quantity;

/* What a node's source did not hold. Such fields are zero, and are never shown. */
typedef enum {
    NL_UNKNOWN_CALLS = 1 << 0,
    NL_UNKNOWN_EXACT_CALLS = 1 << 1, /* there is an estimate */
    NL_UNKNOWN_CALL_TIMES = 1 << 2,
    NL_UNKNOWN_EXTREMES = 1 << 3, /* of inclusive time over ranks */
    NL_UNKNOWN_SPREAD = 1 << 4,   /* every deviation, and all other extremes */
    NL_UNKNOWN_RANKS = 1 << 5,    /* which ranks entered; the node lists them all */
    NL_UNKNOWN_THREADS = 1 << 6,
    NL_UNKNOWN_MPI = 1 << 7,
    NL_UNKNOWN_LOOPS = 1 << 8,
    NL_UNKNOWN_KIND = 1 << 9,
    NL_UNKNOWN_METRICS = 1 << 10,  /* those that the node lacks; otherwise they are zero */
    NL_UNKNOWN_MIN_RANK = 1 << 11, /* which rank has the least inclusive time */
    NL_UNKNOWN_FLAGS = 12
} nl_unknown;
extern const char *const nl_unknown_words[NL_UNKNOWN_FLAGS];

typedef struct {
    /* Its place in the tree. */
    uint64_t hash;
    uint32_t name, parent, depth, descendants;

    /* tables/entered_ranks.c */
    nl_span ranks, open_ranks; /* in `ranges` */
    uint32_t rank_count;

    /* tables/times.c */
    uint32_t most_threads;
    nl_stat over_ranks[NL_QUANTITIES]; /* over the ranks that entered */
    nl_stat over_threads;              /* the time in the path's own calls, over the threads that made any */
    uint64_t thread_count;             /* those threads, on all ranks */
    uint64_t call_min_ns, call_max_ns;
    double call_scatter;
    uint32_t unknown; /* nl_unknown flags */

    /* Its items in the arrays of these names. It has at most two positions, and one loop, team and `steps`. */
    nl_span positions, amounts, activities, teams, loops, steps, lines, occupancies, sizes, rows;
} nl_node;

/* A rank whose rows are kept only for as long as it is among those with the most or the least work, or the most memory
 * (transform/detail_policy.h). */
typedef struct {
    uint64_t work_ns;
    uint64_t peak_bytes; /* resident; 0 unless its heap was sampled */
    int32_t rank;
} nl_outlier_rank;

enum { NL_MOST_WORK_KEPT = 4, NL_LEAST_WORK_KEPT = 2, NL_OUTLIER_RANKS = NL_MOST_WORK_KEPT + NL_LEAST_WORK_KEPT + 1 };

typedef struct {
    nl_span ranks, detail_ranks; /* those covered, and those that have rows */
    nl_span missing_ranks;       /* of a recovered job, and not covered */
    uint32_t rank_count;
    bool ranks_unknown;  /* the source did not say; it is held as one rank */
    int64_t started;     /* seconds since 1970 on the earliest rank, or 0 */
    double threshold;    /* the run's, in percent */
    uint64_t elapsed_ns; /* if this is one rank's part of a run, the time of that run; else 0 */
    nl_outlier_rank outlier_ranks[NL_OUTLIER_RANKS];
    uint32_t outlier_count;
} nl_about;

typedef NL_ARRAY(struct nl_flow) nl_flows;

/* Every array of a profile. The items from `metadata` on are declared by their tables, in src/tables. Freeing, packing
 * and the check for lack of memory go by this list. */
#define NL_PROFILE_ARRAYS(X)                                                               \
    X(nl_string, text)                                                                     \
    X(nl_ranges, ranges)                                                                   \
    X(NL_ARRAY(nl_name), names)                                                            \
    X(NL_ARRAY(nl_metric), metrics)                                                        \
    X(NL_ARRAY(nl_node), nodes) /* depth first */                                          \
    X(NL_ARRAY(struct nl_metadata), metadata)                                              \
    X(NL_ARRAY(struct nl_position), positions)                                             \
    X(NL_ARRAY(struct nl_amount), amounts)                                                 \
    X(NL_ARRAY(struct nl_activity_time), activities)                                       \
    X(NL_ARRAY(struct nl_team), teams)                                                     \
    X(NL_ARRAY(struct nl_file), files)                                                     \
    X(NL_ARRAY(struct nl_loop), loops)                                                     \
    X(NL_ARRAY(struct nl_route), routes)                                                   \
    X(nl_indices, route_names)                                                             \
    X(NL_ARRAY(struct nl_steps), steps)                                                    \
    X(NL_ARRAY(struct nl_step_bin), step_bins)                                             \
    X(NL_ARRAY(struct nl_step_child), step_children)                                       \
    X(NL_ARRAY(nl_u128), step_times)                                                       \
    X(NL_ARRAY(struct nl_timeline), timeline)           /* at most one */                  \
    X(NL_ARRAY(struct nl_sample_totals), sample_totals) /* one for each timeline sample */ \
    X(NL_ARRAY(struct nl_occupancy), occupancies)                                          \
    X(NL_ARRAY(struct nl_cores), cores) /* at most one */                                  \
    X(NL_ARRAY(struct nl_core_row), core_rows)                                             \
    X(NL_ARRAY(struct nl_rank_memory), rank_memory)                                        \
    X(NL_ARRAY(struct nl_host_memory), host_memory)                                        \
    X(NL_ARRAY(struct nl_exchange), exchange) /* at most one */                            \
    X(nl_flows, matrix)                                                                    \
    X(nl_flows, flows) /* from the kept ranks */                                           \
    X(NL_ARRAY(struct nl_size), sizes)                                                     \
    X(NL_ARRAY(struct nl_waiter), waiters)                                                 \
    X(NL_ARRAY(struct nl_pending), pending)                                                \
    X(NL_ARRAY(struct nl_line), lines)                                                     \
    X(NL_ARRAY(struct nl_row), rows)                                                       \
    X(NL_ARRAY(struct nl_value), values)

typedef struct nestlog_profile {
    nl_about about;
#define NL_MEMBER(type, array) type array;
    NL_PROFILE_ARRAYS(NL_MEMBER)
} nl_profile;

/* Appends `item` to the array and to `span`, which is empty or ends the array. */
#define NL_APPEND_TO(span, array, item)                                                 \
    do {                                                                                \
        uint32_t span_first = (array)->count - (span)->count;                           \
        NL_APPEND(array, item);                                                         \
        *(span) = (nl_span){.first = span_first, .count = (array)->count - span_first}; \
    } while (0)

/* Declares `item`, a pointer to each item of a span of one of the profile's arrays. */
#define NL_CHANGE_EACH_IN(type, item, table, span) \
    NL_EACH (type, item, (span).count ? (table).items + (span).first : NULL, (span).count)
#define NL_EACH_IN(type, item, table, span) NL_CHANGE_EACH_IN (const type, item, table, span)

/* The item of a span whose first field, a uint32_t, is `key`; or NULL. The span is sorted by that field. */
#define NL_FIND_IN(key, table, span)                                                                              \
    ((span).count                                                                                                 \
         ? bsearch(&(key), (table).items + (span).first, (span).count, sizeof *(table).items, nl_compare_indices) \
         : NULL)

/* Shortens a span to the items for which `condition` holds. */
#define NL_KEEP_IN(type, item, table, span, condition)                 \
    do {                                                               \
        uint32_t kept_count = 0;                                       \
        NL_CHANGE_EACH_IN (type, item, table, *(span))                 \
            if (condition)                                             \
                (table).items[(span)->first + kept_count++] = *(item); \
        (span)->count = kept_count;                                    \
    } while (0)

/* Declares `child`, the index of each child of the node at `index`. */
#define NL_EACH_CHILD(child, profile, index)                                                         \
    for (uint32_t child = (index) + 1; child <= (index) + (profile)->nodes.items[index].descendants; \
         child += 1 + (profile)->nodes.items[child].descendants)

nl_profile *nl_profile_new(void);

/* Whether any array ran out of memory. */
bool nl_profile_has_failed(const nl_profile *profile);

/* For assertions: whether a finished profile has the invariants above. */
bool nl_profile_is_sound(const nl_profile *profile);

/* Returns the profile, or frees it and returns NULL if it has failed. */
nl_profile *nl_profile_checked(nl_profile *profile);

/* Frees *profile, and puts one that was made from it in its place. Fails if that is NULL, for lack of memory. */
bool nl_replace_profile(nl_profile **profile, nl_profile *successor, nl_error *error);

nl_text nl_profile_add_text(nl_profile *profile, const char *text);

/* Stores the texts of a name, and gives it its meaning. */
nl_name nl_profile_make_name(nl_profile *profile, nl_kind kind, const char *text, const char *category);

/* Metrics must be added in the order of their paths. */
void nl_profile_add_metric(nl_profile *profile, bool is_gauge, const char *path, const char *unit, const char *label,
                           const char *description);

/* Its missing ranks become those of either set that it does not cover. Neither set may lie in its own ranges. */
void nl_profile_set_missing(nl_profile *profile, nl_ranks a, nl_ranks b);

/* Sets parents and descendants from the depths of nodes that are in depth-first order. */
void nl_profile_link(nl_profile *profile);

static inline const char *nl_text_of(const nl_profile *profile, nl_text text)
{
    return profile->text.items + text;
}

static inline nl_ranks nl_ranks_of(const nl_profile *profile, nl_span set)
{
    return nl_ranks_in(&profile->ranges, set);
}

static inline nl_ranks nl_kept_ranks(const nl_profile *profile)
{
    return nl_ranks_of(profile, profile->about.detail_ranks);
}

static inline const char *nl_node_name(const nl_profile *profile, const nl_node *node)
{
    return nl_text_of(profile, profile->names.items[node->name].text);
}

static inline nl_kind nl_node_kind(const nl_profile *profile, const nl_node *node)
{
    return profile->names.items[node->name].kind;
}

static inline const char *nl_node_category(const nl_profile *profile, const nl_node *node)
{
    return nl_text_of(profile, profile->names.items[node->name].category);
}

/* Two known amounts of one of its metrics, as one. */
static inline double nl_metric_combine(const nl_profile *profile, uint32_t metric, double a, double b)
{
    return nl_kept_finite(nl_combine(profile->metrics.items[metric].is_gauge, a, b));
}

static inline bool nl_is_function(const nl_profile *profile, const nl_node *node)
{
    return nl_node_kind(profile, node) == NL_FUNCTION_KIND;
}

static inline nl_meaning nl_node_meaning(const nl_profile *profile, const nl_node *node)
{
    return profile->names.items[node->name].meaning;
}

static inline bool nl_is_runtime(const nl_profile *profile, const nl_node *node)
{
    return nl_node_meaning(profile, node).category == NL_OF_RUNTIME;
}

/* Whether it is a function of a runtime that another such has called. A call of BLAS, LAPACK or FFTW says what the
 * work is, so it is the start of a runtime of its own. */
static inline bool nl_is_inside_runtime(const nl_profile *profile, const nl_node *node)
{
    if (!node->depth || !nl_is_runtime(profile, node))
        return false;
    nl_meaning own = nl_node_meaning(profile, node),
               caller = nl_node_meaning(profile, &profile->nodes.items[node->parent]);
    bool enters_solver = (own.work == NL_LINEAR_ALGEBRA || own.work == NL_FOURIER) && caller.work != own.work;
    return caller.category == NL_OF_RUNTIME && !enters_solver;
}

/* Whether its time counts as time in MPI, and not as work. */
static inline bool nl_node_is_mpi(const nl_profile *profile, const nl_node *node)
{
    return nl_node_meaning(profile, node).activity == NL_IN_MPI;
}

/* Whether other ranks can keep a rank in it, as they can in MPI's calls on files too. */
static inline bool nl_node_needs_other_ranks(const nl_profile *profile, const nl_node *node)
{
    return nl_node_is_mpi(profile, node) || nl_node_meaning(profile, node).category == NL_OF_MPI;
}

/* That of the nearest name, from this one up, which is not compute. */
nl_activity nl_node_activity(const nl_profile *profile, uint32_t index);

/* Whether a rank that has this path innermost waits. */
static inline bool nl_node_is_waiting(const nl_profile *profile, uint32_t index)
{
    return nl_node_activity(profile, index) == NL_IN_MPI;
}

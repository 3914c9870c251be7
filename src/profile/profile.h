/* The merged tree, as flat arrays of plain data that refer to each other by index, so that packing is copying.
 * Merging and pruning make a new one. */
#ifndef NL_PROFILE_PROFILE_H
#define NL_PROFILE_PROFILE_H

#include "base/error.h"
#include "profile/combine.h"
#include "profile/messages.h"
#include "profile/name.h"
#include "profile/stat.h"
#include "profile/timeline.h"

#define NL_SPOOL_SOURCE "the spool of job " /* how the source of a recovered profile starts */
#define NL_DEFAULT_THRESHOLD 0.01

/* Sorted by path. */
typedef struct {
    nl_text path, unit, label, description;
    bool is_gauge;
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

/* In a profile from a spool: the ranks whose main thread, or else a worker, had this path innermost, and the age of
 * that call. */
typedef struct {
    bool is_of_workers;
    nl_span ranks;
    uint64_t least_ns, most_ns;
} nl_position;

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

    /* Its items in the arrays of these names. It has at most two positions, one loop and one of `steps`. */
    nl_span positions, amounts, loops, steps, lines, occupancies, sizes, rows;
} nl_node;

/* A metric's inclusive amount in a node. A node's amounts are sorted by metric. */
typedef struct {
    uint32_t metric;
    nl_real_stat over_ranks;
} nl_amount;

/* What passed through one line of a function, on all ranks. A node's lines are sorted by file and number. Without debug
 * information it has one, with no file and the number 0. */
typedef struct {
    nl_text file;
    uint32_t number;
    uint64_t samples, mpi_calls;
} nl_line;

/* One thread of one rank in a node. A node's rows are sorted by rank and thread; thread 0 is the main thread. */
typedef struct {
    int32_t rank;
    uint32_t thread;
    uint64_t calls, time_ns, self_ns;
    nl_span values;
} nl_row;

typedef struct {
    uint32_t metric;
    double amount;
} nl_value;

typedef struct {
    nl_u128 passes, time_ns; /* of all passes */
    uint64_t most_passes;    /* in one call */
    uint64_t pass_min_ns, pass_max_ns;
    nl_span routes; /* their passes add up to `passes`, less those on routes past the cap */
} nl_loop;

typedef struct {
    nl_u128 passes;
    nl_span children; /* the names of those that ran, ascending, in `route_names` */
} nl_route;

typedef enum {
    NL_META_PROGRAM,
    NL_META_MPI,
    NL_META_HOST,
    NL_META_CPUS,      /* the subject is the set of processors that the main thread may run on */
    NL_META_USER,      /* the subject is the key, the detail its value */
    NL_META_SOURCE,    /* another tool's file, or a spool */
    NL_META_PAIR_COST, /* the subject is the whole nanoseconds that a begin and its end took with built-in metrics */
    NL_META_THREADS,   /* the subject is the number in OMP_NUM_THREADS */
    NL_WARNING_CROSSED_END, /* the subject ended while the detail was open */
    NL_WARNING_NOT_OPEN,
    NL_WARNING_UNKNOWN_ID,
    NL_WARNING_BAD_AMOUNT,
    NL_WARNING_NOT_PAUSED,
    NL_WARNING_BAD_PLACE,
    NL_WARNING_THREAD_EXIT,
    NL_WARNING_TOO_DEEP,
    NL_WARNING_TOO_MANY,
    NL_WARNING_NO_MEMORY,
    NL_WARNING_TOO_MANY_STACKS,
    NL_WARNING_SPOOL_FULL, /* the subject is the cause */
    NL_WARNING_LATER_WORD, /* the subject is a word of a later format, the detail what the reader did with it */
    NL_METADATA_KINDS,
    NL_FIRST_WARNING = NL_WARNING_CROSSED_END
} nl_metadata_kind;
extern const char *const nl_metadata_words[NL_METADATA_KINDS];

/* Distinct texts kept for one kind of warning, or one metadata key. Hosts and sets of processors are all kept. */
#define NL_MAX_DISTINCT_TEXTS 64

/* Something that holds on some ranks: where they ran, what they were told, or what went wrong `count` times. */
typedef struct {
    nl_metadata_kind kind;
    nl_text subject, detail;
    bool is_rest; /* stands for all that were past the cap on distinct texts */
    uint64_t count;
    nl_span ranks;
} nl_metadata;

/* What a main thread got of a core: its CPU time, and its time in the run queue. */
typedef struct {
    uint64_t cpu_ns, queue_ns;
} nl_core_use;

typedef struct {
    uint32_t rank_count; /* of those whose kernel told */
    nl_stat cpu, queue;
} nl_cores;

/* Of a kept rank. They are sorted by rank. */
typedef struct {
    int32_t rank;
    nl_core_use use;
} nl_core_row;

/* A rank whose rows are kept only for as long as it is among those with the most or the least work
 * (transform/detail_policy.h). */
typedef struct {
    uint64_t work_ns;
    int32_t rank;
} nl_outlier_rank;

enum { NL_MOST_WORK_KEPT = 4, NL_LEAST_WORK_KEPT = 2, NL_OUTLIER_RANKS = NL_MOST_WORK_KEPT + NL_LEAST_WORK_KEPT };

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

/* Every array of a profile. Freeing, packing and the check for lack of memory go by this list. */
#define NL_PROFILE_ARRAYS(X)                                               \
    X(nl_string, text)                                                     \
    X(nl_ranges, ranges)                                                   \
    X(NL_ARRAY(nl_name), names)                                            \
    X(NL_ARRAY(nl_metric), metrics)                                        \
    X(NL_ARRAY(nl_node), nodes) /* depth first */                          \
    X(NL_ARRAY(nl_metadata), metadata)                                     \
    X(NL_ARRAY(nl_position), positions)                                    \
    X(NL_ARRAY(nl_amount), amounts)                                        \
    X(NL_ARRAY(nl_loop), loops)                                            \
    X(NL_ARRAY(nl_route), routes)                                          \
    X(nl_indices, route_names)                                             \
    X(NL_ARRAY(nl_steps), steps)                                           \
    X(NL_ARRAY(nl_step_bin), step_bins)                                    \
    X(NL_ARRAY(nl_step_child), step_children)                              \
    X(NL_ARRAY(nl_u128), step_times)                                       \
    X(NL_ARRAY(nl_timeline), timeline)           /* at most one */         \
    X(NL_ARRAY(nl_sample_totals), sample_totals) /* one for each moment */ \
    X(NL_ARRAY(nl_occupancy), occupancies)                                 \
    X(NL_ARRAY(nl_cores), cores) /* at most one */                         \
    X(NL_ARRAY(nl_core_row), core_rows)                                    \
    X(NL_ARRAY(nl_exchange), exchange) /* at most one */                   \
    X(nl_flows, matrix)                                                    \
    X(nl_flows, flows) /* from the kept ranks */                           \
    X(NL_ARRAY(nl_size), sizes)                                            \
    X(NL_ARRAY(nl_waiter), waiters)                                        \
    X(NL_ARRAY(nl_pending), pending)                                       \
    X(NL_ARRAY(nl_line), lines)                                            \
    X(NL_ARRAY(nl_row), rows)                                              \
    X(NL_ARRAY(nl_value), values)

/* The files of src/tables, which say what becomes of the data of a node and of the run. They are written in this order,
 * so those that are attributes in XML come before those that are elements. */
#define NL_NODE_TABLES(X) \
    X(entered_ranks) X(positions) X(times) X(amounts) X(loops) X(steps) X(lines) X(occupancy) X(sizes) X(rows)
#define NL_RUN_TABLES(X) X(metadata) X(cores) X(timeline) X(messages) X(waiters)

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

/* Returns the profile, or frees it and returns NULL if it has failed. */
nl_profile *nl_profile_checked(nl_profile *profile);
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

/* NULL if it has none. */
static inline const nl_timeline *nl_profile_timeline(const nl_profile *profile)
{
    return profile->timeline.count ? profile->timeline.items : NULL;
}

/* These three are NULL if the node has none. */
static inline const nl_steps *nl_node_steps(const nl_profile *profile, const nl_node *node)
{
    return node->steps.count ? &profile->steps.items[node->steps.first] : NULL;
}

static inline const nl_loop *nl_node_loop(const nl_profile *profile, const nl_node *node)
{
    return node->loops.count ? &profile->loops.items[node->loops.first] : NULL;
}

static inline const nl_position *nl_node_position(const nl_profile *profile, const nl_node *node, bool of_workers)
{
    NL_EACH_IN (nl_position, position, profile->positions, node->positions)
        if (position->is_of_workers == of_workers)
            return position;
    return NULL;
}

static inline bool nl_is_function(const nl_profile *profile, const nl_node *node)
{
    return nl_node_kind(profile, node) == NL_FUNCTION_KIND;
}

static inline nl_meaning nl_node_meaning(const nl_profile *profile, const nl_node *node)
{
    return profile->names.items[node->name].meaning;
}

/* Whether its time counts as time in MPI, and not as work. */
static inline bool nl_node_is_mpi(const nl_profile *profile, const nl_node *node)
{
    return nl_node_meaning(profile, node).activity != NL_COMPUTE;
}

/* Whether a thread that has this path innermost waits: it is in MPI, and not in file I/O. */
bool nl_node_is_waiting(const nl_profile *profile, uint32_t index);

#endif

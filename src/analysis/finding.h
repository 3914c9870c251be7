/* What the rules find, before it is put into words. */
#pragma once

#include "analysis/efficiency.h"
#include "analysis/own_code.h"
#include "analysis/threads.h"
#include "tables/files.h"
#include "tables/memory.h"

/* The first two come before all others, and the last three after them. The rest go by the time at stake, and on a tie
 * in this order. */
typedef enum {
    NL_FOUND_OWN_COST,
    NL_FOUND_NO_CORE,
    NL_FOUND_LATE,
    NL_FOUND_IDLE,
    NL_FOUND_UNEVEN,
    NL_FOUND_TURNS,
    NL_FOUND_ROTATION,
    NL_FOUND_POLLING,
    NL_FOUND_IMBALANCE,
    NL_FOUND_WAITING,
    NL_FOUND_THREADS,
    NL_FOUND_ONE_WRITER,
    NL_FOUND_SMALL_FILE_CALLS,
    NL_FOUND_OPENS_OR_SYNCS,
    NL_FOUND_MANY_FILES,
    NL_FOUND_FILES,
    NL_FOUND_IO,
    NL_FOUND_MEMORY_WORK,
    NL_FOUND_BLOCKED,
    NL_FOUND_SLOWDOWN,
    NL_FOUND_SPIKES,
    NL_FOUND_SMALL_MESSAGES,
    NL_FOUND_HUB,
    NL_FOUND_ACROSS_HOSTS,
    NL_FOUND_MPI_CALL,
    NL_FOUND_SHORT_CALLS,
    NL_FOUND_FULL_HOST,
    NL_FOUND_GROWTH,
    NL_FOUND_LARGE_RANK,
    NL_FOUND_NUMBERED_NAMES,
    NL_FOUND_UNMARKED,
    NL_FOUND_LIBRARY,
    NL_FOUND_SELF_TIME,
    NL_FINDING_KINDS
} nl_finding_kind;

/* Whether it says what is wrong with the calls on files. NL_FOUND_FILES says only that they take long. */
static inline bool nl_is_misuse_of_files(nl_finding_kind kind)
{
    return kind == NL_FOUND_ONE_WRITER || kind == NL_FOUND_SMALL_FILE_CALLS || kind == NL_FOUND_OPENS_OR_SYNCS ||
           kind == NL_FOUND_MANY_FILES;
}

/* These are part of the XML format, and of a survey's CSV. */
extern const char *const nl_finding_words[NL_FINDING_KINDS];

/* When a rank was late: from a step to a step, or in nanoseconds since the start. */
typedef struct {
    enum { NL_ALWAYS, NL_IN_STEPS, NL_IN_TIME } unit;
    double from, to;
} nl_lateness;

/* Of an event's path, or of all paths of a function. */
typedef struct {
    double ns;
    uint32_t paths;
} nl_self_time;

enum { NL_LISTED_STEPS = 6 };

typedef struct {
    nl_finding_kind kind;
    double stake_ns; /* a mean over ranks */
    uint32_t node;
    /* Where the ranks wait or poll. For imbalance, the path below that has the most of it. For self time, the next
     * largest. For steps, their cause; for a kind of work, the call that does it; for our own cost, the commonest
     * call. NL_NONE where there is none. */
    uint32_t others[2];
    int32_t rank; /* the one that holds the others up, or -1 */
    union {
        struct {                      /* late, idle, uneven, turns and rotation */
            nl_span ranks;            /* in the findings' `ranges` */
            uint32_t hosts;           /* if the ranks are all those of some hosts, how many; else 0 */
            bool is_sample;           /* there are more like them, which are not kept */
            double own_ns, others_ns; /* their mean work, or NaN; if uneven, the most and the least */
            double at_work;           /* the mean number of ranks */
            nl_activity activity;     /* of a late rank, in the time that it takes beyond the others */
            nl_lateness when;
        } delay;
        struct {
            nl_work kind;
            nl_task task;
            bool is_all; /* or nearly, that is in `node` */
        } work;
        nl_self_time self_times[3];
        nl_barrier_waits waits;
        struct {
            const nl_file *row; /* or NULL */
            nl_file_op op;
            double amount;     /* the bytes of the one writer, or the number of many files */
            double waiting_ns; /* that the one writer causes */
        } file;
        double node_ns;                      /* the part of the blocked time that is in `node` */
        struct {                             /* slowdown and spikes */
            uint64_t first[NL_LISTED_STEPS]; /* of those that are slow */
            uint64_t period, count;          /* of spikes: their distance or 0, and how many */
            double usual_ns, slow_ns;
            uint32_t child; /* if no cause is known, the name that takes longer; or NL_NONE */
            bool is_gradual;
        } steps;
        struct { /* of the name of `node` */
            double total_ns, transfer_ns, calls;
            uint32_t paths;
        } call;
        struct {                             /* full host, growth and large rank */
            double from_bytes, to_bytes, ns; /* of resident growth; all 0 if only the heap is seen to grow */
            const nl_host_memory *host;
            double held_bytes; /* by the name of `node`, on one rank: in all, as growth, or beyond the others */
            uint32_t paths;    /* of that name; 0 if no holder is named */
        } memory;
        struct {
            double messages, bytes; /* of one sender */
            double share;           /* that goes to the hub, or across hosts */
        } traffic;
        uint32_t numbered_paths;
    };
} nl_finding;

/* Of a late rank: whether the others have next to none of that work. */
static inline bool nl_is_serial(const nl_finding *finding)
{
    return finding->delay.others_ns < 0.02 * finding->delay.own_ns;
}

typedef struct {
    NL_ARRAY(nl_finding) list;
    nl_ranges ranges;
    nl_own_code code;
} nl_findings;

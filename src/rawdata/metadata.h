/* What is recorded about the run itself. Metadata is set, and lies in text records. Warnings are counted by each
 * thread.
 */
#pragma once

#include "nestlog/record.h"
#include "rawdata/block.h"

typedef enum {
    NL_META_PROGRAM,
    NL_META_SCRIPT, /* the file or module that an interpreter was told to run, without its folder */
    NL_META_LOGIN,
    NL_META_JOB, /* the subject is the batch job's id, and the detail its step */
    NL_META_ACCOUNT,
    NL_META_MPI,
    NL_META_HOST,
    NL_META_CPUS,      /* the subject is the set of processors that the main thread may run on */
    NL_META_USER,      /* the subject is the key, the detail its value */
    NL_META_SOURCE,    /* another tool's file, or a spool */
    NL_META_PAIR_COST, /* the subject is the whole nanoseconds that a begin and its end took with built-in metrics */
    NL_META_THREADS,   /* the subject is the number in OMP_NUM_THREADS */
    NL_META_SAMPLED,   /* the subject is NL_WALL_TIME: threads were sampled whether they ran or not */
    /* Of a run that was cut short. The subject of each is a word of ending.h. */
    NL_META_ENDING,        /* what came first; the detail is the nanoseconds of the run by then */
    NL_META_FIRST_FAILURE, /* the detail is NL_ON_WORKER, or empty */
    NL_META_LAST_SAVE, /* of ranks that were not heard to end; the detail is the nanoseconds that the shortest has */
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
    NL_WARNING_TOO_MANY_FILES,
    NL_WARNING_NOT_SAMPLED, /* the subject is an nl_sampling_gap, and the count is in microseconds */
    NL_WARNING_UNKNOWN_PYTHON,
    NL_WARNING_PYTHON_HOOKS, /* the count is that of the calls of --python-functions' hooks, rounded down */
    NL_WARNING_GREENLETS,
    NL_WARNING_UNHOOKED_THREADS,
    NL_WARNING_OPENMP_GONE,
    NL_WARNING_SPOOL_FULL, /* the subject is the cause */
    NL_WARNING_LATER_WORD, /* the subject is a word of a later format, the detail what the reader did with it */
    NL_WARNING_NO_MATCH,   /* the subject is a setting, the detail a name in it; it is set, and has no count */
    NL_METADATA_KINDS,
    NL_FIRST_WARNING = NL_WARNING_CROSSED_END
} nl_metadata_kind;

#define NL_ON_WORKER "worker"
#define NL_WALL_TIME "wall-time"

/* Why some time of a thread has no samples. The words are part of the XML format. */
typedef enum {
    NL_SIGNAL_BLOCKED,
    NL_SIGNAL_TAKEN,
    NL_TIMER_REFUSED,
    NL_STATE_HIDDEN,
    NL_SAMPLING_GAPS
} nl_sampling_gap;
static const char *const nl_sampling_gap_words[NL_SAMPLING_GAPS] = {"signal-blocked", "signal-taken", "timer-refused",
                                                                    "state-hidden"};

/* Distinct texts kept for one kind of warning, or one metadata key. Hosts and sets of processors are all kept. */
#define NL_MAX_DISTINCT_TEXTS 64

/* A count of misuse. */
typedef struct {
    uint64_t key; /* nl_warning_key */
    _Atomic uint64_t count;
} nl_recorded_warning;

/* `detail` is a registered id, which fits in 24 bits, or 0. */
static inline uint64_t nl_warning_key(nl_metadata_kind kind, int32_t subject, nestlog_id detail)
{
    return nl_pair((uint32_t)detail << 8 | kind, subject);
}

#define NL_WARNINGS_BLOCK                                                                             \
    {                                                                                                 \
        .entry_bytes = sizeof(nl_recorded_warning), .log2_per_block = 7, .most_entries = NL_MAX_PATHS \
    }

/* The name of a node, and what it means. nl_classify is the one place where a meaning is read from a name or a
 * category. All other code, the page included, goes by the result. */
#pragma once

#include <stdbool.h>

#include "nestlog/profile.h"

#define NL_ROOT_NAME "Main Stage"
#define NL_MAX_NAME_BYTES 65536

/* Where a C string starts in the profile's `text`. 0 is the empty string. */
typedef uint32_t nl_text;

/* NL_OTHER stands for the hidden children of its parent. Only pruning and PETSc's reports make one. */
typedef enum {
    NL_EVENT = NESTLOG_EVENT,
    NL_STAGE = NESTLOG_STAGE,
    NL_FUNCTION_KIND = NESTLOG_FUNCTION, /* from stacks; its category is the path of its library */
    NL_OTHER,
    NL_KINDS
} nl_kind;
extern const char *const nl_kind_words[NL_KINDS];

/* What the time in an event counts as. All but the first count as time in MPI, and not as work. */
typedef enum __attribute__((packed)) {
    NL_COMPUTE,
    NL_COMMUNICATION,
    NL_FILE_IO, /* through MPI */
    NL_WAIT,    /* it moves no data, like a barrier of threads */
    NL_ACTIVITIES
} nl_activity;

static inline bool nl_moves_data(nl_activity activity)
{
    return activity == NL_COMMUNICATION || activity == NL_FILE_IO;
}

/* Which call of MPI an event is. A program may also give its own events the category "mpi", and those are none. */
typedef enum __attribute__((packed)) {
    NL_NO_CALL,
    NL_MPI_MESSAGE, /* sends, receives or completes single messages */
    NL_MPI_TEST,    /* completes them if it can, and returns at once */
    NL_MPI_IPROBE,
    NL_MPI_FILE_WRITE,
    NL_OTHER_MPI_CALL,
    NL_SYNC_BARRIER /* of nestlog_sync */
} nl_call_kind;

static inline bool nl_is_point_to_point(nl_call_kind call)
{
    return call == NL_MPI_MESSAGE || call == NL_MPI_TEST;
}

static inline bool nl_is_poll(nl_call_kind call)
{
    return call == NL_MPI_TEST || call == NL_MPI_IPROBE;
}

typedef struct {
    nl_activity activity;
    nl_call_kind call;
} nl_meaning;

nl_meaning nl_classify(const char *name, const char *category);

/* Sorted by kind and text, so that siblings are in the order of their name's index. */
typedef struct {
    nl_kind kind : 16;
    nl_meaning meaning;
    nl_text text, category;
} nl_name;
_Static_assert(sizeof(nl_name) == 12, "ranks send names as they lie, so they are small and have no padding");

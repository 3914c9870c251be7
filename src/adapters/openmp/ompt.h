/* The part of OpenMP's interface for tools that we use. The standard fixes these values. Its own header comes only with
 * Clang, while a program may bring such a runtime to any machine. */
#pragma once

#include <stdint.h>

/* A word that the runtime keeps for the tool, with each region and each task. It starts as zero. */
typedef union {
    uint64_t value;
    void *pointer;
} nl_ompt_data;

typedef void (*nl_ompt_function)(void);
typedef nl_ompt_function nl_ompt_lookup(const char *name);
typedef int nl_ompt_set_callback(int which, nl_ompt_function callback);

typedef struct {
    int (*initialize)(nl_ompt_lookup *lookup, int device, nl_ompt_data *data);
    void (*finalize)(nl_ompt_data *data);
    nl_ompt_data data;
} nl_ompt_tool;

enum {
    NL_OMPT_ON_PARALLEL_BEGIN = 3,
    NL_OMPT_ON_PARALLEL_END = 4,
    NL_OMPT_ON_TASK_CREATE = 5,
    NL_OMPT_ON_TASK_SCHEDULE = 6,
    NL_OMPT_ON_IMPLICIT_TASK = 7,
    NL_OMPT_ON_WAIT = 16
};

enum { NL_OMPT_SET_ALWAYS = 5 };
enum { NL_OMPT_BEGIN = 1, NL_OMPT_END = 2 };
enum { NL_OMPT_INITIAL_TASK = 1, NL_OMPT_LEAGUE = 0x40000000 };

/* What a thread waits for, other than a barrier of its team. */
enum { NL_OMPT_TASKWAIT = 5, NL_OMPT_TASKGROUP = 6, NL_OMPT_REDUCTION = 7, NL_OMPT_TEAMS_BARRIER = 10 };

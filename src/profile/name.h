/* The name of a node, and what it means (classify.h). */
#pragma once

#include <stdbool.h>

#include "nestlog/profile.h"

#define NL_ROOT_NAME "Main Stage"
#define NL_MAX_NAME_BYTES 65536

#define NL_OWN_COST "(nestlog)" /* the function that stands for all of our own frames */
#define NL_BEFORE_OFFSET "+0x"  /* in the name of a function that has no symbol */

/* Of Python's: the top level of the main script, the start of the name of a module's, and a library. */
#define NL_MAIN_SCRIPT "__main__"
#define NL_IMPORT "import "
#define NL_STANDARD_LIBRARY "Python's standard library"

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

/* What a thread's time goes to. The numbers of these are part of the XML format. */
typedef enum __attribute__((packed)) {
    NL_COMPUTE,
    NL_IN_MPI,      /* but for its calls on files. The rank waits; in every other activity it works */
    NL_IN_FILES,    /* in a call on a file, or blocked on one */
    NL_THREAD_WAIT, /* for another thread of the process */
    NL_BLOCKED,     /* any other wait in the kernel */
    NL_NO_CORE,     /* ready to run, but not running */
    NL_ACTIVITIES
} nl_activity;
extern const char *const nl_activity_words[NL_ACTIVITIES];

#define NL_FILE_CATEGORY "file-call"
#define NL_REGION_CATEGORY "openmp"

/* The categories that mean something. */
typedef enum __attribute__((packed)) {
    NL_ANY_CATEGORY,
    NL_OF_MPI,
    NL_OF_WAITS, /* it moves no data */
    NL_OF_FILE_CALLS,
    NL_OF_REGIONS,
    NL_OF_RUNTIME, /* a function of a language's runtime, of MPI, or of a library such as BLAS (known_code.c) */
    NL_OF_NESTLOG,
    NL_UNNAMED /* any other function that has no symbol */
} nl_category;

/* The kinds of work that all programs leave to the same libraries. */
typedef enum __attribute__((packed)) {
    NL_OWN_WORK,
    NL_FORMATTING,
    NL_WRITING,
    NL_PARSING,
    NL_READING,
    NL_HANDLING_FILES, /* opening, closing, and what a library does about them */
    NL_ALLOCATING,
    NL_COPYING,
    NL_MATHS,
    NL_LINEAR_ALGEBRA,
    NL_FOURIER,
    NL_WORKS
} nl_work;

static inline bool nl_is_io(nl_work work)
{
    return work >= NL_FORMATTING && work <= NL_HANDLING_FILES;
}

/* Which call an event is. A program may also give its own events the category "mpi", and those are none. */
typedef enum __attribute__((packed)) {
    NL_NO_CALL,
    NL_MPI_MESSAGE, /* sends, receives or completes single messages */
    NL_MPI_TEST,    /* completes them if it can, and returns at once */
    NL_MPI_IPROBE,
    NL_OTHER_CALL,
    NL_WRITING_CALL, /* to a file, through MPI or not */
    NL_SYNC_BARRIER, /* of nestlog_sync */
    /* These are functions. */
    NL_FORMATS_IN_MEMORY,
    NL_FORTRAN_HELPER /* an unnamed one of its runtime, to which most statements of input and output jump */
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
    nl_activity activity; /* of its time, but for what sampling has found to be of another */
    nl_category category;
    nl_call_kind call : 4;
    nl_work work : 4;
} nl_meaning;

/* An MPI call, and neither one on a file nor a mere wait. */
static inline bool nl_is_communication(nl_meaning meaning)
{
    return meaning.activity == NL_IN_MPI && meaning.category == NL_OF_MPI;
}

/* Sorted by kind and text, so that siblings are in the order of their name's index. */
typedef struct {
    nl_kind kind : 8;
    nl_meaning meaning;
    nl_text text, category;
} nl_name;
_Static_assert(sizeof(nl_name) == 12, "ranks send names as they lie, so they are small and have no padding");

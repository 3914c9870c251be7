/* Recording. Every call here is local to the process, and safe from any thread. None may be made in a signal
 * handler. */
#ifndef NESTLOG_RECORD_H
#define NESTLOG_RECORD_H

#include <stddef.h>
#include <stdint.h>

/* Calls go straight through the address table where the compiler can do that: a jump less on each. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__)
#define NESTLOG_API __attribute__((visibility("default"), noplt))
#else
#define NESTLOG_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t nestlog_id;     /* event e >= 1 is e, stage s >= 0 is -(s + 2); 0 and -1 are never valid */
typedef int32_t nestlog_metric; /* 0 is never valid */
typedef uint64_t nestlog_place; /* 0 is no place */

typedef enum {
    NESTLOG_OK = 0,
    NESTLOG_ERROR_ARGUMENT = 1, /* an unknown id, a bad name, a bad setting */
    NESTLOG_ERROR_NESTING = 2,  /* an end that does not match the open event */
    NESTLOG_ERROR_STATE = 3,    /* not allowed at this time */
    NESTLOG_ERROR_LIMIT = 4,    /* too deep, or too many of something; after a begin, the end is still due */
    NESTLOG_ERROR_MEMORY = 5,
    NESTLOG_ERROR_FILE = 6,
    NESTLOG_ERROR_MPI = 7
} nestlog_status;

typedef enum { NESTLOG_EVENT = 0, NESTLOG_STAGE = 1 } nestlog_kind;

/* --- Events and stages --- */

/* The same name gives the same id. The name is copied. Returns 0 on failure, as for a name that is empty or over
 * 64 KiB. */
NESTLOG_API nestlog_id nestlog_event(const char *name);
NESTLOG_API nestlog_id nestlog_stage(const char *name);

/* The same, for at most `length` bytes of `name`, with a category or NULL. The first category given stays.
 * Time in the categories "mpi" and "wait" is waiting for other ranks, but for MPI_File_ calls and a "barrier". */
NESTLOG_API nestlog_id nestlog_register(nestlog_kind kind, const char *name, size_t length, const char *category);

NESTLOG_API nestlog_status nestlog_begin(nestlog_id id);

/* Closes the innermost open match, and anything still open inside it. */
NESTLOG_API nestlog_status nestlog_end(nestlog_id id);

/* An event from here to the end of the block, however that is left. The name is looked up once. */
#define NESTLOG_SCOPE(literal) NESTLOG_SCOPE_NUMBERED("" literal, __COUNTER__)

/* The open event is a loop, and an iteration of it starts. That lasts until the next one, or the event's end. */
NESTLOG_API void nestlog_iteration(void);

/* --- Metrics --- */

/* A counter is summed; a gauge keeps its maximum, from zero. `path` groups with slashes: "io/written". `unit` may be
 * NULL, which also matches any that the path has. The same path gives the same metric. Returns 0 on failure, as when
 * the path is taken with another unit or as the other sort. */
NESTLOG_API nestlog_metric nestlog_counter(const char *path, const char *unit);
NESTLOG_API nestlog_metric nestlog_gauge(const char *path, const char *unit);

/* Gives reports a display name and a sentence about the metric. Either may be NULL. The first call counts. */
NESTLOG_API nestlog_status nestlog_describe(nestlog_metric metric, const char *label, const char *description);

/* Adds to a counter, or gives a gauge a reading, in the open event. */
NESTLOG_API void nestlog_add(nestlog_metric metric, double amount);
NESTLOG_API void nestlog_flops(double count);

/* --- Threads --- */

/* Names this thread's current path. A place stays valid for the life of the process. */
NESTLOG_API nestlog_place nestlog_here(void);

/* This thread's outermost events go under `place` from now on; with 0, under the main thread's current stage again.
 * Does nothing on the main thread, so a whole parallel region may call it. */
NESTLOG_API nestlog_status nestlog_attach(nestlog_place place);

/* --- Control --- */

/* For this thread, and they nest. While paused, begins and ends still match but make nothing, amounts and
 * iterations are dropped, and time stays in the open event. */
NESTLOG_API nestlog_status nestlog_pause(void);
NESTLOG_API nestlog_status nestlog_resume(void);

/* Forgets what all threads have recorded. Ids, places and metadata stay, and open events start again. */
NESTLOG_API nestlog_status nestlog_reset(void);

/* The calling thread's time in `id` so far, on all paths, an open call included and recursion counted once.
 * Costs a look at each of the thread's paths. */
NESTLOG_API uint64_t nestlog_elapsed_ns(nestlog_id id);

/* Stores a fact about the run in the profile. Both are copied; a later value replaces an earlier one. */
NESTLOG_API nestlog_status nestlog_set_metadata(const char *key, const char *value);

/* Overrides NESTLOG_THRESHOLD. The value on the rank that writes the report counts. */
NESTLOG_API nestlog_status nestlog_set_threshold(double percent);

/* Replaces the clock, or restores the default if `now_ns` is NULL, and resets. Allowed while only the root is open.
 * Every recording thread calls `now_ns`, which must not call nestlog. */
NESTLOG_API nestlog_status nestlog_set_clock(uint64_t (*now_ns)(void *context), void *context);

/* Has each begin and end first call `function`, which waits until a GPU is idle, so that kernels count in the event
 * that launched them. Every recording thread calls it. NULL turns that off. */
NESTLOG_API nestlog_status nestlog_set_fence(void (*function)(void *context), void *context);

/* What this thread's latest failed call has to say, or "". Valid until its next failure. */
NESTLOG_API const char *nestlog_last_error(void);

/* "MAJOR.MINOR.PATCH" of the library that is running. */
NESTLOG_API const char *nestlog_version(void);

#ifdef __cplusplus
}
#endif

#ifdef NESTLOG_DISABLE
#include "disabled.h"
#else
#include "inline.h"
#endif

#endif

/* An *ending* is what cut a process short before its report. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    NL_NO_ENDING,
    /* From outside. */
    NL_ENDED_BY_SIGTERM,
    NL_ENDED_BY_SIGINT,
    NL_ENDED_BY_SIGHUP,
    NL_ENDED_BY_SIGXCPU,
    NL_ENDED_BY_WATCHDOG,
    /* Failures of the rank itself. */
    NL_ENDED_BY_EXIT,
    NL_ENDED_BY_MPI_ABORT,
    NL_ENDED_BY_MPI_ERROR,
    NL_ENDED_BY_SIGABRT,
    /* Those failures that are faults of an instruction. */
    NL_ENDED_BY_SIGSEGV,
    NL_ENDED_BY_SIGBUS,
    NL_ENDED_BY_SIGILL,
    NL_ENDED_BY_SIGFPE,
    NL_ENDING_CAUSES
} nl_ending_cause;

/* These words are part of the XML format. */
static const char *const nl_ending_words[NL_ENDING_CAUSES] = {
    [NL_NO_ENDING] = "",
    [NL_ENDED_BY_SIGTERM] = "SIGTERM",
    [NL_ENDED_BY_SIGINT] = "SIGINT",
    [NL_ENDED_BY_SIGHUP] = "SIGHUP",
    [NL_ENDED_BY_SIGXCPU] = "SIGXCPU",
    [NL_ENDED_BY_WATCHDOG] = "watchdog",
    [NL_ENDED_BY_EXIT] = "exit",
    [NL_ENDED_BY_MPI_ABORT] = "MPI_Abort",
    [NL_ENDED_BY_MPI_ERROR] = "mpi-error",
    [NL_ENDED_BY_SIGABRT] = "SIGABRT",
    [NL_ENDED_BY_SIGSEGV] = "SIGSEGV",
    [NL_ENDED_BY_SIGBUS] = "SIGBUS",
    [NL_ENDED_BY_SIGILL] = "SIGILL",
    [NL_ENDED_BY_SIGFPE] = "SIGFPE",
};

static inline bool nl_is_failure(nl_ending_cause cause)
{
    return cause >= NL_ENDED_BY_EXIT;
}

static inline bool nl_is_fault(nl_ending_cause cause)
{
    return cause >= NL_ENDED_BY_SIGSEGV;
}

typedef struct {
    uint32_t cause;        /* an nl_ending_cause */
    uint16_t is_final;     /* else a handler of the program's came next, and the process may have gone on */
    uint16_t is_on_worker; /* it happened on another thread than the main one */
    int64_t when_ns;       /* since 1970 */
} nl_ending;

/* Whether the process is taken to have ended by it. A handler of a crash seldom does more than to print. */
static inline bool nl_has_ended(nl_ending ending)
{
    return ending.is_final || nl_is_failure(ending.cause);
}

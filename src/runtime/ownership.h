/* Who writes the report, and when: the states of a process, and every transition between them. This file decides, and
 * lifecycle.c acts.
 *
 * The *owner* is the init whose communicator and settings the report has. An init of the program is *open* until the
 * nestlog_finalize that pairs with it. The inits of adapter.h have no finalize, so they never count as open. PETSc's
 * adapter knows when its host ends, and so uses the program's calls. */
#pragma once

#include <stdbool.h>

typedef enum {
    NL_NOT_STARTED,
    NL_ONLY_VIEWED,          /* no init, but the program has asked for a profile by itself */
    NL_UNOWNED,              /* the other ranks of an init kept their earlier owner, and this one had none */
    NL_OWNED_BY_ADAPTER,     /* one without MPI, which gives way to any other init */
    NL_OWNED_BY_MPI_ADAPTER, /* since MPI_Init returned */
    NL_OWNED_BY_PROGRAM,
    NL_REPORTING,
    NL_REPORTED,
    NL_ENDED_WITH_MPI, /* MPI_Finalize or the exit has closed every init, so a finalize that comes late is no mistake */
    NL_OWNERSHIP_STATES
} nl_ownership_state;

/* It starts as zero. */
typedef struct {
    nl_ownership_state state;
    int open_inits;
    int owner_depth; /* the value of `open_inits` at which a finalize writes the report */
} nl_ownership;

typedef enum {
    NL_PROGRAM_TAKES_OVER,
    NL_PROGRAM_JOINS, /* an init that does not take over */
    NL_MPI_ADAPTER_TAKES_OVER,
    NL_ADAPTER_TAKES_OVER,
    NL_ADAPTER_JOINS,
    NL_VIEW,
    NL_FINALIZE,
    NL_FINALIZE_ALL,
    NL_REPORT_IS_WRITTEN,
    NL_MPI_ENDS,    /* follows NL_FINALIZE_ALL */
    NL_PROCESS_ENDS /* and has written what it could */
} nl_ownership_event;

/* If the state is NL_REPORTING afterwards, the caller writes the report. False for a finalize that pairs with no init.
 */
bool nl_ownership_apply(nl_ownership *ownership, nl_ownership_event event);

static inline bool nl_has_had_init(nl_ownership ownership)
{
    return ownership.state != NL_NOT_STARTED && ownership.state != NL_ONLY_VIEWED;
}

static inline bool nl_has_owner(nl_ownership ownership)
{
    return ownership.state == NL_OWNED_BY_ADAPTER || ownership.state == NL_OWNED_BY_MPI_ADAPTER ||
           ownership.state == NL_OWNED_BY_PROGRAM;
}

static inline bool nl_is_reported(nl_ownership ownership)
{
    return ownership.state == NL_REPORTED || ownership.state == NL_ENDED_WITH_MPI;
}

/* nestlog: where the time of an MPI program went, and on which ranks.
 *
 * This header adds the collective calls to nestlog/record.h and nestlog/profile.h, which need no mpi.h.
 * A collective call returns the same status on every rank. No call aborts, and recording goes on after any error. */
#ifndef NESTLOG_H
#define NESTLOG_H

#include <mpi.h>

#include "nestlog/profile.h"
#include "nestlog/record.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes `comm` the communicator of the report, and takes the NESTLOG_* settings of its first rank. Collective.
 * Pass MPI_COMM_NULL in a program without MPI. A library and its application may both call it: a later call takes
 * over the report only if its communicator strictly contains the earlier one. A bad setting or an output that cannot
 * be written is printed and returned, and the call still needs its nestlog_finalize. */
NESTLOG_API nestlog_status nestlog_init(MPI_Comm comm);

/* Pairs with the latest nestlog_init. If that one owns the report, merges the ranks and writes it. Collective.
 * MPI_Finalize does this if you don't. */
NESTLOG_API nestlog_status nestlog_finalize(void);

/* Writes the profile so far to `outputs`, a list like NESTLOG_OUTPUT's, or to that setting's outputs if NULL.
 * Collective; the first rank's `outputs` count. Recording is not disturbed. */
NESTLOG_API nestlog_status nestlog_view(MPI_Comm comm, const char *outputs);

/* Merges every rank's tree. Collective. The first rank owns the result; the others get NULL. */
NESTLOG_API nestlog_status nestlog_reduce(MPI_Comm comm, nestlog_profile **profile);

/* A barrier on `comm`, recorded as the event "waiting" of the category "wait". Collective. Call it before a collective
 * of your own to tell waiting for other ranks from the transfer. Does nothing if the settings turned recording off. */
NESTLOG_API nestlog_status nestlog_sync(MPI_Comm comm);

/* Whether NESTLOG_SYNC asks for that before every blocking collective. The same on all ranks of the report. */
NESTLOG_API int nestlog_sync_is_wanted(void);

#ifdef __cplusplus
}
#endif

#ifdef NESTLOG_DISABLE
static inline nestlog_status nestlog_disabled_reduce(nestlog_profile **profile)
{
    if (profile)
        *profile = NULL;
    return NESTLOG_OK;
}

#define nestlog_init(comm) ((void)(comm), nestlog_disabled_ok())
#define nestlog_sync(comm) ((void)(comm), nestlog_disabled_ok())
#define nestlog_sync_is_wanted() 0
#define nestlog_finalize() nestlog_disabled_ok()
#define nestlog_view(comm, outputs) ((void)(comm), (void)(outputs), nestlog_disabled_ok())
#define nestlog_reduce(comm, profile) ((void)(comm), nestlog_disabled_reduce(profile))
#endif

#endif

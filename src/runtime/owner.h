/* What the owner of the report (ownership.h) has, and how it starts the recording and ends it. The callers hold
 * NL_LIFECYCLE_LOCK, and are inside nl_guest_enter. */
#pragma once

#include <sys/types.h>

#include "runtime/job.h"
#include "runtime/settings.h"

typedef struct {
    int given_size;            /* of the communicator that its init was given; 0 if that had none */
    nl_comm comm;              /* a private one of those ranks, or this process alone if they may not communicate */
    _Atomic bool is_bystander; /* it has recorded nothing, and takes part only because other ranks may have */
    nl_job job;
    nl_settings settings;
} nl_owner;

typedef struct {
    nl_comm given, comm;
    bool is_adapter; /* one without MPI */
    bool is_for_site;
    /* If set, the process gets no thread of ours and no spool yet. This is called when it has done some work. */
    void (*on_first_work)(void);
} nl_takeover;

/* Collective. It keeps `comm`. */
void nl_owner_start(nl_owner *owner, const nl_takeover *takeover, nl_error *error);

/* Starts what was put off until the first work. */
void nl_owner_wake(nl_owner *owner);

/* For an owner that had no communicator, once MPI has told who its ranks are. */
void nl_owner_learn_of_mpi(nl_owner *owner);

/* Writes the final report. Collective, unless the process is exiting and `skips_finalize`, in which it was to meet the
 * other ranks. */
void nl_owner_report(nl_owner *owner, bool skips_finalize, nl_error *error);

/* In place of the report: leaves no file. */
void nl_owner_resign(void);

/* If this process is a helper (base/ancestry.h), it is no rank from now on. Returns the process that it helps, or 0. */
pid_t nl_check_for_helper(void);

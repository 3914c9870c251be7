/* When a run spools. The callers are inside nl_guest_enter. */
#pragma once

#include "runtime/job.h"
#include "runtime/settings.h"

/* Starts a new job's spool, if the settings ask for one. Collective. One rank prints a failure. */
void nl_spooling_start(const nl_comm *comm, const nl_job *job, const nl_settings *settings, nl_error *error);

/* After the final report: removes this rank's file if `outcome` is good, and otherwise says that it is there. */
void nl_spooling_end(const nl_comm *comm, const nl_settings *settings, const nl_error *outcome);

/* From the recording to the outputs. The callers are inside nl_guest_enter. */
#pragma once

#include "profile/profile.h"
#include "reduce/comm.h"
#include "runtime/settings.h"

/* This process's, in percent: the one that the program set, or else the settings'. */
double nl_report_threshold(const nl_settings *settings);

/* Prints what is wrong with the outputs, on the rank that will write them. */
void nl_report_check(const nl_settings *settings, nl_error *error);

/* Collective. The first rank gets the merged profile. */
nl_profile *nl_report_reduce(const nl_comm *comm, const nl_settings *settings, bool is_final, nl_error *error);

/* Writes a profile to the outputs, with `rank` for %r. The final one also prints the warnings, and goes to
 * the site, which may change it. */
void nl_report_deliver(const nl_settings *settings, nl_profile *profile, int rank, bool is_final, nl_error *error);

/* The same for a worker, whose process id goes in the name of each file. Adds that of the first to `name`. False if one
 * could not be written. */
bool nl_report_deliver_for_worker(const nl_settings *settings, const nl_profile *profile, int rank, long process,
                                  nl_string *name);

/* Reduces and delivers. Collective. False if the ranks could not be merged. */
bool nl_report_write(const nl_comm *comm, const nl_settings *settings, bool is_final, nl_error *error);

/* The last resort: this rank's own tree. */
void nl_report_to_stderr(const nl_settings *settings);

/* Finds the last rank of a job to leave its file in a folder, with no message, no lock and no waiting. It relies only
 * on the exclusive creation of a file, which network file systems keep atomic.
 *
 * The files of one report are a *set*, named JOB-NUMBER, since one launch may run several programs in turn. A set is
 * open while SET.open exists. The ranks count as in a knock-out: of two that meet, the first leaves a token and stops,
 * and the second finds it and goes on. So a rank touches O(log ranks) files. */
#pragma once

#include <limits.h>

#include "runtime/job.h"

typedef struct {
    char folder[PATH_MAX], set[NL_SPOOL_NAME_BYTES];
    int rank;      /* in the world */
    bool is_first; /* it has opened the set */
} nl_tally;

/* Chooses the set, and makes this rank's file in it. The caller has filled in the folder and the rank. Returns the
 * file's descriptor, or -1 with errno. */
int nl_tally_enter(nl_tally *tally, const nl_job *job);

/* If that file could not be written. */
void nl_tally_withdraw(const nl_tally *tally);

/* Once it is whole. True on one rank, and only when all have called this. */
bool nl_tally_count(const nl_tally *tally, const nl_job *job);

/* Whether the set is open, and has this rank's file. */
bool nl_tally_is_open(const nl_tally *tally);

/* True for one caller, if it was open. No rank enters it afterwards. */
bool nl_tally_close(const nl_tally *tally);

/* Removes a closed set, and the folder if that leaves it empty. */
void nl_tally_remove(const nl_tally *tally);

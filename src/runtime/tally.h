/* The files that the ranks of a job leave in a folder. It finds the last rank to leave its own, with no message, no
 * lock and no waiting. It relies only on the exclusive creation of a file, which network file systems keep atomic.
 *
 * The files of one report are a *set*, named JOB-NUMBER, since one launch may run several programs in turn. A set is
 * open while SET.open exists. The ranks count as in a knock-out: of two that meet, the first leaves a token and stops,
 * and the second finds it and goes on. So a rank touches O(log ranks) files. */
#pragma once

#include "base/fixed_text.h"
#include "runtime/job.h"

typedef struct {
    nl_job job;
    int rank;                      /* in the world */
    int64_t launched_ns;           /* a set that was opened before this time is an earlier job's */
    char set[NL_SPOOL_NAME_BYTES]; /* empty until this rank has entered one */
} nl_tally;

void nl_tally_prepare(nl_tally *tally, const nl_job *job);

/* --- Safe in a signal handler --- */

/* Chooses the set, unless that is done, and makes the folder if need be. Returns 0 or an errno. */
int nl_tally_enter(nl_tally *tally);

/* The path of this rank's file, and then `suffix`. */
nl_fixed_text nl_tally_own_file(const nl_tally *tally, const char *suffix);

/* Makes the token SET.PURPOSE-NUMBER. Returns 0 on one rank, and else EEXIST or another errno. */
int nl_tally_claim(const nl_tally *tally, const char *purpose, int number);

/* Whether this is the one rank that tells the user of the set. */
bool nl_tally_claim_notice(const nl_tally *tally);

/* A count that any rank can read. On a network file system it may fall short. */
void nl_tally_mark_arrival(const nl_tally *tally);
int nl_tally_arrivals(const nl_tally *tally);

/* --- Not safe there --- */

/* Once this rank's file is whole. True on one rank, and only when all have called this. */
bool nl_tally_count(const nl_tally *tally);

/* Whether the set is open, and has this rank's file. */
bool nl_tally_is_open(const nl_tally *tally);

/* True for one caller, if it was open. No rank enters it afterwards. */
bool nl_tally_close(const nl_tally *tally);

/* Removes a closed set, and the folder if that leaves it empty. */
void nl_tally_remove(const nl_tally *tally);

/* Removes this rank's file, and the set if it has no other rank's. */
void nl_tally_withdraw(const nl_tally *tally);

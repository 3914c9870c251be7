/* Saves the recording of a process that is cut short, and now and then that of one which may be killed unheard.
 *
 * So that the files are few however large the job is, only the ranks that are detailed by default save, and the first
 * few of the others that fail. */
#pragma once

#include "runtime/job.h"

#define NL_HOW_TO_READ "nestlog show reads that folder"

/* A mishap, the first of these, the folder and the second make a line. */
#define NL_SO_RANKS_LEAVE ", so ranks leave their recordings in "
#define NL_IF_NO_REPORT "; if no report follows, " NL_HOW_TO_READ

/* From the first call to the second, endings are heard. The settings must stay valid. The second removes a save that
 * the process has outlived. */
void nl_endings_arm(const nl_job *job, const nl_settings *settings);
void nl_endings_disarm(void);

/* Only redirects the calls of hooks.h, which lets the sampler share its signal with the program. `at_exit` is
 * called before an _exit, unless it is NULL. */
void nl_endings_redirect(void (*at_exit)(void));

/* Whether the process has had its ending. MPICH's MPI_Abort returns, and the program runs on until it is killed. */
bool nl_endings_are_over(void);

/* For an exit. True if it has been dealt with as safely as a signal is, because the program's handler of one is what
 * exits, or because the process is ending already. */
bool nl_endings_exit_in_haste(void);

/* For any other exit without a finalize. Returns 0 if this rank's file is there, EEXIST if it is left to other ranks,
 * or another errno. With `is_awaited`, it is not left to them. */
int nl_endings_exit(bool is_awaited);

/* `is_suspect` counts as a failure of this rank does. */
void nl_endings_watchdog(int64_t when_ns, bool is_suspect);

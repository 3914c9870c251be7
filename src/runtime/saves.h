/* A *save* is a copy of this rank's recording in the folder STEM.spool. Each replaces the one before, once it is whole.
 * The program's threads, ours and a signal handler may all want to save, so there is a lock. */
#pragma once

#include "runtime/tally.h"

/* Says where later saves go. If that is another place than so far, it discards the last. The settings must stay valid.
 */
void nl_saves_plan(const nl_job *job, const nl_settings *settings);

/* Removes the last save, unless it was final. */
void nl_saves_discard(void);

/* --- Safe in a signal handler --- */

/* False if the lock is not free within that time, or if this thread was interrupted while it held the lock. */
bool nl_saves_lock(int patience_ms);
void nl_saves_unlock(void);
bool nl_saves_lock_is_held(void);

/* It may be changed under the lock. */
nl_tally *nl_saves_tally(void);

/* Whether a save was meant to be the last: a finished one, or that of a final ending. */
bool nl_saves_are_over(void);

/* Needs the lock. Returns 0 or an errno. */
int nl_saves_write(nl_spool_state state, nl_ending ending);

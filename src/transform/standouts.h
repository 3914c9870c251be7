/* Beside the ranks that are chosen beforehand, a profile keeps the rows of a few with the most and the least work,
 * which is the root's time outside MPI. A rank knows its own work, so the choice is the same in any order of merging.
 */
#ifndef NL_STANDOUTS_H
#define NL_STANDOUTS_H

#include "profile/profile.h"

/* What becomes of one rank's rows. A spool file holds it. */
typedef enum { NL_DROPS_ROWS, NL_KEEPS_ROWS, NL_OFFERS_ROWS } nl_row_fate;

/* By default: the ranks that are spread evenly keep theirs, and the others offer them. */
nl_row_fate nl_default_row_fate(int64_t position, int64_t count);

/* The rows of this profile of one rank stay through merges only while it stands out. `profile` may be NULL. */
void nl_standouts_offer(nl_profile *profile);

/* `merged` has all the rows of two profiles. Drops those of the offered ranks that no longer stand out. */
void nl_standouts_merge(nl_profile *merged, const nl_about *a, const nl_about *b);

#endif

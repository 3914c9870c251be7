/* Beside the ranks that are chosen beforehand, a profile keeps the rows of a few with the most and the least work,
 * which is the root's time outside MPI. A rank knows its own work, so the choice is the same in any order of merging.
 */
#ifndef NL_TRANSFORM_DETAIL_POLICY_H
#define NL_TRANSFORM_DETAIL_POLICY_H

#include "nestlog/profile.h"

/* What becomes of one rank's rows. A spool file holds it. */
typedef enum { NL_NEVER_DETAILED, NL_ALWAYS_DETAILED, NL_DETAILED_IF_OUTLIER } nl_detail_policy;

/* By default: the ranks that are spread evenly keep theirs, and the others offer them. */
nl_detail_policy nl_default_detail_policy(int64_t position, int64_t count);

/* The rows of this profile of one rank stay through merges only while it stands out. `profile` may be NULL. */
void nl_outlier_ranks_offer(nestlog_profile *profile);

/* Before a merge: each of the two drops the detail of its offered ranks that do not stand out among those of both, and
 * both list those that do. */
void nl_outlier_ranks_select(nestlog_profile *a, nestlog_profile *b);

#endif

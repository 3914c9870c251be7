/* Which ranks keep their rows. Beside those that are chosen beforehand, a profile keeps a few *outlier ranks*: those
 * with the most and the least work, which is the root's time outside MPI; and if the heap was sampled, the one with the
 * most memory. Each rank knows its own figures, so the choice is the same in any order of merging. */
#pragma once

#include "nestlog/profile.h"

/* What becomes of one rank's rows. A spool file holds it. */
typedef enum { NL_NEVER_DETAILED, NL_ALWAYS_DETAILED, NL_DETAILED_IF_OUTLIER } nl_detail_policy;

/* By default, ranks that are spread evenly are always detailed, and the others if they are outliers. */
nl_detail_policy nl_default_detail_policy(int64_t position, int64_t count);

/* Makes the one rank of this profile a candidate: its rows survive merges only while it is an outlier. NULL is ignored.
 */
void nl_outlier_ranks_offer(nestlog_profile *profile);

/* Before a merge: chooses the outliers among the candidates of both, and drops the rows of the other candidates. */
void nl_outlier_ranks_select(nestlog_profile *a, nestlog_profile *b);

/* The figures of each thread of the ranks that are kept in detail. */
#ifndef NL_TABLES_ROWS_H
#define NL_TABLES_ROWS_H

#include "profile/profile.h"

/* Those of the node's rows that are of this rank. */
nl_span nl_rows_of_rank(const nl_profile *profile, const nl_node *node, int32_t rank);

/* Leaves of these ranks only their part in the statistics. The profile's rows and their values must lie in the order of
 * its nodes, as after a merge, and the set outside its ranges. */
void nl_rows_drop(nl_profile *profile, nl_ranks dropped);

#endif

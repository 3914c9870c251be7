/* The figures of each thread of the ranks that are kept in detail. */
#ifndef NL_TABLES_ROWS_H
#define NL_TABLES_ROWS_H

#include "profile/profile.h"

/* Those of the node's rows that are of this rank. */
nl_span nl_rows_of_rank(const nl_profile *profile, const nl_node *node, int32_t rank);

#endif

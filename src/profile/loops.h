/* Loops and their routes. */
#ifndef NL_LOOPS_H
#define NL_LOOPS_H

#include "profile/profile.h"

/* Routes kept for one loop, over all ranks and threads. */
#define NL_MAX_MERGED_ROUTES 256

/* Adds the totals of `from`, but not its routes. */
void nl_loop_add_totals(nl_loop *into, const nl_loop *from);

/* Adds a route whose steps are the profile's last `step_count`. The loop's routes must be the profile's last. */
void nl_loop_add_route(nl_profile *profile, nl_loop *loop, nl_u128 passes, uint32_t step_count);

/* Adds a loop of another profile, whose names are `new_name[...]` in this one, or the same if that is NULL. */
void nl_loop_add(nl_profile *profile, nl_loop *loop, const nl_profile *from, const nl_loop *from_loop,
                 const uint32_t *new_name);

/* Sorts the routes, shortest first, and joins equal ones. Past the cap, the first in that order stay, a choice that
 * does not depend on the order of merging. */
void nl_loop_tidy(nl_profile *profile, nl_loop *loop);

#endif

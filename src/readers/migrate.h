#pragma once

#include "tables/table.h"

/* Brings a profile that was read from format 1.0 or 1.1 up to 1.2. Those counted MPI's calls on files and the barriers
 * of threads as time in MPI, and knew no other activity. */
void nl_migrate_to_activities(nl_profile *profile);

/* Older lines do not say which samples were their own. All were, in a function of the program's that calls no other. */
void nl_migrate_to_self_samples(nl_profile *profile);

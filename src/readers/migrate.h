#pragma once

#include "tables/table.h"

/* Brings a profile that was read from format 1.0 or 1.1 up to 1.2. Those counted MPI's calls on files and the barriers
 * of threads as time in MPI, and knew no other activity. */
void nl_migrate_to_activities(nl_profile *profile);

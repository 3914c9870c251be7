#pragma once

#include "profile/profile.h"

/* "poisson: 4 ranks on 2 hosts, 1.52 s" */
void nl_add_run(nl_string *string, const nl_profile *profile);

/* The same up to the time. */
void nl_add_job(nl_string *string, const nl_profile *profile);

/* The site's profile of a job (base/site.h). The site owns the report until the program starts nestlog by itself. After
 * that, the user's settings hold, and the site gets a copy of the final report. */
#pragma once

#include "profile/profile.h"
#include "viewers/outputs/outputs.h"

/* From now on, a final report goes to the site too. */
void nl_site_watch(void);

/* Those of the command. */
bool nl_site_wants_arguments(void);

/* nl_call_within, for a function that uses the site's folder. Safe in a signal handler. */
bool nl_site_call(void (*function)(void *context), void *context);

/* Its outputs, with none that is a stream. */
nl_outputs nl_site_outputs(nl_writer writer);

/* Does nothing unless the site watches. It takes the command's arguments out of the profile, unless the site wants
 * them. */
void nl_site_deliver(nl_profile *profile, int rank, nl_error *error);

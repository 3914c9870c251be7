/* The part of a file that `show` and `convert` were asked for. */
#ifndef NL_CLI_SELECTION_H
#define NL_CLI_SELECTION_H

#include "cli/request.h"

#define NL_SELECTED_PART "the selected part of " /* before a file's name, in a message */

/* Reads the request's one file, narrows it, and sets the view up to show it. The caller frees the profile. */
nl_profile *nl_read_selection(const nl_request *request, nl_view *view, nl_error *error);

#endif

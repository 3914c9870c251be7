/* The part of a profile that the command was asked for. */
#pragma once

#include "cli/request.h"

#define NL_SELECTED_PART "the selected part of " /* before a file's name, in a message */

/* In one of several runs, a filter may match nothing, and the calls may stand for a metric. */
typedef enum { NL_ALONE, NL_ONE_OF_SEVERAL } nl_company;

/* Takes the profile over, and gives that part of it; NULL after a failure, or if it is NULL. `name` is for messages. */
nl_profile *nl_select(nl_profile *profile, const char *name, const nl_request *request, nl_company company,
                      nl_error *error);

/* The view that shows such a part as the request says. */
nl_view nl_view_of(const nl_profile *profile, const nl_request *request);

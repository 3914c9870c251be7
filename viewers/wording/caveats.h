#pragma once

#include "analysis/study.h"
#include "viewers/options/view.h"

/* A page is often read by somebody who did not make it, so its words cite no option of the command. */
typedef enum { NL_BESIDE_COMMAND, NL_ON_PAGE } nl_medium;

/* Adds a line for each reason why a difference between the runs of the view's study may not be what it seems. */
void nl_add_caveats(nl_string *lines, const nl_view *view, const nl_study *study, nl_medium medium);

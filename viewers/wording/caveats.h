#pragma once

#include "analysis/study.h"
#include "viewers/options/view.h"

/* Adds a line for each reason why a difference between the runs of the view's study may not be what it seems. */
void nl_add_caveats(nl_string *lines, const nl_view *view, const nl_study *study);

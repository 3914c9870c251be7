/* A survey, in words for the terminal and the page. */
#pragma once

#include "analysis/survey.h"

#define NL_HOUR_S 3600
#define NL_UNKNOWN_KEY "(none)"
#define NL_LOSS_KEY "A core's time is lost when its rank does not compute. Shares are of the core-hours."

const char *nl_part_label(int part);

/* "12 runs from 2026-01-05 to 2026-01-31, 2 of them cut short" */
void nl_add_survey_runs(nl_string *string, const nl_survey *survey, const nl_usage *all);

/* A line each for the files that could not be read, and for the runs that do not know their loss; or nothing. */
void nl_add_survey_caveats(nl_string *lines, const nl_survey *survey);

/* "imbalance (9 of 12)"; or nothing. */
void nl_add_commonest_finding(nl_string *string, const nl_survey_row *row);

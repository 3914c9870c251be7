/* The words of a scaling study, for the terminal and the page. */
#pragma once

#include "analysis/scaling.h"
#include "viewers/wording/sentence.h"

/* "4 ranks", or "4 ranks x 2 threads". */
void nl_add_scale(nl_string *string, const nl_scaling *scaling, const nl_scale *scale);

/* "Strong scaling of poisson", or "Strong scaling of solve in poisson" for a subtree. */
void nl_add_scaling_title(nl_string *string, const nl_scaling *scaling);

/* The first is about the run, and the others about its worst paths. `mentions` may be NULL. */
uint32_t nl_scaling_finding_count(const nl_scaling *scaling);
void nl_add_scaling_finding(nl_string *line, nl_mentions *mentions, const nl_scaling *scaling, uint32_t index);

/* How the losses were worked out. */
const char *nl_losses_key(const nl_scaling *scaling);

/* "ns", or that of the study's metric. */
const char *nl_unit_of_cost(const nl_scaling *scaling);

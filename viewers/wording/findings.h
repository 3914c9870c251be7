#pragma once

#include "analysis/findings.h"
#include "viewers/wording/sentence.h"

/* As a sentence or two, on one line. The terminal and the page show the same words. `mentions` may be NULL. */
void nl_add_finding(nl_string *line, nl_mentions *mentions, const nl_profile *profile, const nl_findings *findings,
                    uint32_t index);

/* What is worth saying about a profile. docs/findings.md gives the rules; they are no part of the format or the ABI. */
#pragma once

#include "analysis/finding.h"

/* In the order in which to tell them. */
nl_findings nl_findings_make(const nl_profile *profile);

/* False if memory ran out in making them. */
bool nl_findings_free(nl_findings *findings);

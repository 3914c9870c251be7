/* From a profile to its summary. */
#pragma once

#include "analysis/finding.h"
#include "profile/summary.h"

/* Its texts go into `pool`. */
nl_summary nl_summarise(const nl_profile *profile, const nl_findings *findings, nl_string *pool);

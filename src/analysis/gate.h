/* Says whether the new run of a comparison got worse. */
#pragma once

#include "analysis/comparison.h"

/* Lists the regressions, if the comparison has a gate. False if out of memory. */
bool nl_judge(nl_comparison *comparison);

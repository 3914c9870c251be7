#ifndef NL_VIEWERS_FINDINGS_H
#define NL_VIEWERS_FINDINGS_H

#include "analysis/findings.h"

/* As a sentence or two, on one line. The terminal and the page show the same words. */
void nl_add_finding(nl_string *line, const nl_profile *profile, const nl_finding *finding);

#endif

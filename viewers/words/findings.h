#ifndef NL_VIEWERS_FINDINGS_H
#define NL_VIEWERS_FINDINGS_H

#include "analysis/findings.h"

/* A stretch of a sentence that is a path. */
typedef struct {
    nl_span bytes;
    uint32_t node;
} nl_mention;

typedef NL_ARRAY(nl_mention) nl_mentions;

/* As a sentence or two, on one line. The terminal and the page show the same words. `mentions` may be NULL. */
void nl_add_finding(nl_string *line, nl_mentions *mentions, const nl_profile *profile, const nl_finding *finding);

#endif

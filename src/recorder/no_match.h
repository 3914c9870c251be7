/* The warning that a name in a setting has matched no event. It is stored at init and withdrawn at the first match,
 * so that it is right whenever the recording is read, in a spool too. Both functions need the lock. */
#pragma once

#include "base/variables.h"
#include "rawdata/texts.h"

/* It starts as zero. */
typedef struct {
    bool has_matched;
    nl_text_record *warning;
} nl_match_state;

/* False if out of memory. */
bool nl_warn_until_matched(nl_match_state *state, nl_variable setting, const char *name);
void nl_note_match(nl_match_state *state);

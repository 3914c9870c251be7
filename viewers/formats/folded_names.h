/* Names as they stand in folded stacks, which have no escapes: changed where a flame graph tool would misread them, and
 * kept distinct. A name is changed the same way at every depth. */
#pragma once

#include "profile/builder.h"

typedef struct {
    nl_builder taken;  /* used for its set of names */
    uint32_t *of_name; /* in `taken` */
} nl_folded_names;

/* False if out of memory. Free it either way. */
bool nl_folded_names_make(nl_folded_names *names, const nl_profile *profile);
const char *nl_folded_name(const nl_folded_names *names, uint32_t name);
void nl_folded_names_free(nl_folded_names *names);

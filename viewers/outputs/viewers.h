/* The table of formats. */
#ifndef NL_VIEWERS_OUTPUTS_VIEWERS_H
#define NL_VIEWERS_OUTPUTS_VIEWERS_H

#include "viewers/view/view.h"

typedef struct {
    const char *name, *extension;
    nl_write *write, *write_diff; /* the second is NULL if the format cannot compare */
} nl_viewer;

/* In any case; NULL if there is none. */
const nl_viewer *nl_viewer_named(const char *name);
const nl_viewer *nl_viewer_for_extension(const char *extension);

/* "xml, html, ...": all, or those that can compare. */
void nl_viewers_list(nl_string *string, bool for_diff);

#endif

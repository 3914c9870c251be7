#include "base/site.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *nl_site_value(const char *variable)
{
    const char *underscore = strchr(variable, '_');
    if (!underscore)
        return NULL;
    char name[64];
    snprintf(name, sizeof name, NL_SITE_PREFIX "%s", underscore + 1);
    return getenv(name);
}

#include "base/site.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/switch.h"

const char *nl_site_value(const char *variable)
{
    const char *underscore = strchr(variable, '_');
    if (!underscore)
        return NULL;
    char name[64];
    snprintf(name, sizeof name, NL_SITE_PREFIX "%s", underscore + 1);
    return getenv(name);
}

bool nl_site_silence(void)
{
    return nl_stream_spare(STDERR_FILENO, !nl_variable_is_on("NESTLOG_DEBUG", false));
}

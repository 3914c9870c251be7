/* Takes the site's shim and settings to the other hosts of a job. Every launcher passes on the whole environment, but
 * Open MPI's over ssh. */
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "adapters/shared/shim.h"
#include "base/site.h"
#include "base/switch.h"

/* As patterns. The user's switch goes along, in case the other hosts load the module by themselves. */
static const char *const *variables_to_pass(void)
{
    static const char *const all[] = {"LD_PRELOAD", NL_SITE_PREFIX "*", "NESTLOG", NULL};
    return nl_is_switched_on() ? all : all + 2;
}

/* --- Open MPI 5 --- */

#define PASSED_BY_PMIX "PMIX_MCA_pmdl_ompi_include_envars"
#define PASSED_BY_DEFAULT "OMPI_*,OPAL_*"

extern int prte_init(void) __attribute__((weak, visibility("default"))); /* only its launcher has this */

__attribute__((constructor)) static void tell_prrte(void)
{
    if (!prte_init)
        return;
    int their_errno = errno;
    const char *theirs = getenv(PASSED_BY_PMIX);
    char list[4096];
    size_t length = (size_t)snprintf(list, sizeof list, "%s", theirs ? theirs : PASSED_BY_DEFAULT);
    for (const char *const *pattern = variables_to_pass(); *pattern && length < sizeof list; pattern++)
        length += (size_t)snprintf(list + length, sizeof list - length, ",%s", *pattern);
    if (length < sizeof list)
        setenv(PASSED_BY_PMIX, list, true);
    errno = their_errno;
}

/* --- Open MPI 4 and earlier ---
 *
 * Its setting for this, mca_base_env_list, makes it abort any job that has -x too. So we add to the environment that it
 * builds for each program of the job, which is the one that gets OMPI_COMMAND. */

typedef int set_function(const char *name, const char *value, bool replaces, char ***environment);

static void add_variables(set_function *set, char ***environment)
{
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        char name[64];
        if (!equals || snprintf(name, sizeof name, "%.*s", (int)(equals - *entry), *entry) >= (int)sizeof name)
            continue;
        for (const char *const *pattern = variables_to_pass(); *pattern; pattern++)
            if (fnmatch(*pattern, name, 0) == 0)
                set(name, equals + 1, false, environment);
    }
}

NL_EXPORT int opal_setenv(const char *name, const char *value, bool replaces, char ***environment)
{
    static set_function *_Atomic original;
    if (!original)
        original = (set_function *)nl_shim_original(__func__);
    if (name && strcmp(name, "OMPI_COMMAND") == 0 && environment && environment != &environ)
        add_variables(original, environment);
    return original(name, value, replaces, environment);
}

#include "base/batch.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The value of the first that has one without the `barred` characters; or NULL. NULL ends the list. */
static const char *first_value(const char *const *variables, const char *barred)
{
    for (; *variables; variables++) {
        const char *value = getenv(*variables);
        if (value && *value && !strpbrk(value, barred))
            return value;
    }
    return NULL;
}

const char *nl_batch_job(void)
{
    return first_value((const char *[]){"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", "JOB_ID", NULL}, "/");
}

const char *nl_batch_step(void)
{
    return first_value((const char *[]){"SLURM_STEP_ID", NULL}, "");
}

const char *nl_batch_account(void)
{
    return first_value((const char *[]){"SLURM_JOB_ACCOUNT", "PBS_ACCOUNT", "LSB_PROJECT_NAME", "SGE_ACCOUNT", NULL},
                       "");
}

/* The variables come first, so that the ranks of a large job do not all ask the site's directory service. */
void nl_add_user(nl_string *string)
{
    const char *name = first_value((const char *[]){"SLURM_JOB_USER", "USER", "LOGNAME", NULL}, "/");
    struct passwd entry, *found = NULL;
    char texts[4096];
    if (!name && getpwuid_r(getuid(), &entry, texts, sizeof texts, &found) == 0 && found)
        name = found->pw_name;
    if (name)
        nl_string_add(string, name);
    else
        nl_string_add_integer(string, getuid());
}

/* Takes the place of papi.c in a build without PAPI. */
#include "recorder/metrics/papi.h"

const char *nl_papi_find(const char *name, const int *others, int other_count, nl_papi_event *event)
{
    (void)name, (void)others, (void)other_count, (void)event;
    return "this nestlog was built without PAPI";
}

bool nl_papi_is_shared(void)
{
    return false;
}

bool nl_papi_start(const int *events, int count, int *set)
{
    (void)events, (void)count, (void)set;
    return false;
}

bool nl_papi_read(int set, int64_t *values)
{
    (void)set, (void)values;
    return false;
}

void nl_papi_stop(int set)
{
    (void)set;
}

void nl_papi_end_thread(void)
{
}

#include "record/papi.h"

#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static unsigned long thread_id(void)
{
    return (unsigned long)pthread_self();
}

static int start_counting(const int *events, int count, int *set)
{
    *set = PAPI_NULL;
    int status = PAPI_create_eventset(set);
    for (int i = 0; i < count && status == PAPI_OK; i++)
        status = PAPI_add_event(*set, events[i]);
    if (status == PAPI_OK)
        status = PAPI_start(*set);
    if (status != PAPI_OK && *set != PAPI_NULL)
        nl_papi_stop(*set);
    return status;
}

const char *nl_papi_find(const char *name, const int *others, int other_count, nl_papi_event *event)
{
    if (PAPI_is_initialized() == PAPI_NOT_INITED &&
        (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || PAPI_thread_init(thread_id) != PAPI_OK))
        return "PAPI did not start";
    int status = strlen(name) < NL_PAPI_NAME_BYTES ? PAPI_event_name_to_code(name, &event->code) : PAPI_ENOEVNT;
    int events[NL_MAX_PAPI_EVENTS], count = 0, set;
    for (int i = 0; status == PAPI_OK && i < other_count; i++)
        if (others[i] != event->code)
            events[count++] = others[i];
    if (status == PAPI_OK) {
        events[count++] = event->code;
        status = start_counting(events, count, &set);
    }
    if (status == PAPI_ENOEVNT || status == PAPI_ENOTPRESET)
        return "PAPI has no such event here; papi_avail and papi_native_avail list them";
    if (status != PAPI_OK)
        return PAPI_strerror(status) ? PAPI_strerror(status) : "PAPI cannot count it";
    nl_papi_stop(set);
    PAPI_event_info_t info;
    bool described = PAPI_get_event_info(event->code, &info) == PAPI_OK;
    snprintf(event->description, sizeof event->description, "%.250s", described ? info.long_descr : "");
    return NULL;
}

bool nl_papi_start(const int *events, int count, int *set)
{
    return start_counting(events, count, set) == PAPI_OK;
}

bool nl_papi_read(int set, int64_t *readings)
{
    long long values[NL_MAX_PAPI_EVENTS] = {0};
    bool done = PAPI_read(set, values) == PAPI_OK;
    for (int i = 0; i < NL_MAX_PAPI_EVENTS; i++)
        readings[i] = values[i];
    return done;
}

void nl_papi_stop(int set)
{
    long long values[NL_MAX_PAPI_EVENTS];
    PAPI_stop(set, values);
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
}

void nl_papi_end_thread(void)
{
    PAPI_unregister_thread();
}

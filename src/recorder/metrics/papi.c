#include "recorder/metrics/papi.h"

#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "loader/on_demand.h"
#include "loader/symbols.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(PAPI_add_event) X(PAPI_cleanup_eventset) X(PAPI_create_eventset) X(PAPI_destroy_eventset) \
    X(PAPI_event_name_to_code) X(PAPI_get_event_info) X(PAPI_is_initialized) X(PAPI_library_init) X(PAPI_read) \
    X(PAPI_start) X(PAPI_stop) X(PAPI_strerror) X(PAPI_thread_init) X(PAPI_unregister_thread)
/* clang-format on */

NL_ON_DEMAND(papi, NL_PAPI_SONAME, NL_SHARED_COPY, FUNCTIONS)

static bool is_shared;

bool nl_papi_is_shared(void)
{
    return is_shared;
}

static unsigned long thread_id(void)
{
    return (unsigned long)pthread_self();
}

static int start_counting(const int *events, int count, int *set)
{
    *set = PAPI_NULL;
    int status = papi.PAPI_create_eventset(set);
    for (int i = 0; i < count && status == PAPI_OK; i++)
        status = papi.PAPI_add_event(*set, events[i]);
    if (status == PAPI_OK)
        status = papi.PAPI_start(*set);
    if (status != PAPI_OK && *set != PAPI_NULL)
        nl_papi_stop(*set);
    return status;
}

const char *nl_papi_find(const char *name, const int *others, int other_count, nl_papi_event *event)
{
    if (!papi.PAPI_start) /* once it is loaded or linked, our own copy would be found */
        is_shared = nl_find_symbol("PAPI_start");
    if (!load_papi())
        return NL_PAPI_SONAME " cannot be loaded";
    if (papi.PAPI_is_initialized() == PAPI_NOT_INITED &&
        (papi.PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || papi.PAPI_thread_init(thread_id) != PAPI_OK))
        return "PAPI did not start";
    int status = strlen(name) < NL_PAPI_NAME_BYTES ? papi.PAPI_event_name_to_code(name, &event->code) : PAPI_ENOEVNT;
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
    if (status == PAPI_EISRUN)
        return "the program is counting with PAPI, which runs one set of events on a thread";
    if (status != PAPI_OK)
        return papi.PAPI_strerror(status) ? papi.PAPI_strerror(status) : "PAPI cannot count it";
    nl_papi_stop(set);
    PAPI_event_info_t info;
    bool described = papi.PAPI_get_event_info(event->code, &info) == PAPI_OK;
    snprintf(event->description, sizeof event->description, "%.250s", described ? info.long_descr : "");
    return NULL;
}

bool nl_papi_start(const int *events, int count, int *set)
{
    return start_counting(events, count, set) == PAPI_OK;
}

bool nl_papi_read(int set, int64_t *values)
{
    long long counts[NL_MAX_PAPI_EVENTS] = {0};
    bool done = papi.PAPI_read(set, counts) == PAPI_OK;
    for (int i = 0; i < NL_MAX_PAPI_EVENTS; i++)
        values[i] = counts[i];
    return done;
}

void nl_papi_stop(int set)
{
    long long values[NL_MAX_PAPI_EVENTS];
    papi.PAPI_stop(set, values);
    papi.PAPI_cleanup_eventset(set);
    papi.PAPI_destroy_eventset(&set);
}

void nl_papi_end_thread(void)
{
    papi.PAPI_unregister_thread();
}

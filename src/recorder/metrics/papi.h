/* Hardware counters through PAPI. In a build without it, no event is ever found. */
#pragma once

#include <stdbool.h>

#include "recorder/metrics/builtin_state.h"

typedef struct {
    int code;
    char description[256];
} nl_papi_event;

/* NULL if `name` can be counted together with the `others`; else the reason why not. */
const char *nl_papi_find(const char *name, const int *others, int other_count, nl_papi_event *event);

/* Whether the program has PAPI for itself. Known once an event has been looked for. */
bool nl_papi_is_shared(void);

/* Starts counting on this thread. */
bool nl_papi_start(const int *events, int count, int *set);
bool nl_papi_read(int set, int64_t *values);
void nl_papi_stop(int set);

/* PAPI keeps memory for each thread until it is told of its end. */
void nl_papi_end_thread(void);

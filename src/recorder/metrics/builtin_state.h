/* What a thread keeps for its built-in metrics. */
#pragma once

#include "nestlog/record.h"
#include "recorder/metrics/kernel_counts.h"

enum { NL_MAX_PAPI_EVENTS = 16, NL_PAPI_NAME_BYTES = 128, NL_MAX_BUILTIN_METRICS = 32 };

typedef struct {
    uint32_t count;
    struct {
        nestlog_metric metric;
        uint32_t position; /* in the array of values */
        int64_t last;
    } metrics[NL_MAX_BUILTIN_METRICS];
    nl_kernel_reader kernel;
    bool has_papi;
    int papi_set;
    nl_held_file papi_witness; /* opened beside PAPI's descriptors: if the program closes them, it is gone too */
} nl_builtin_state;

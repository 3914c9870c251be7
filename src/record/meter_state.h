/* What a thread keeps for its meters. */
#ifndef NL_RECORD_METER_STATE_H
#define NL_RECORD_METER_STATE_H

#include "nestlog/record.h"
#include "record/kernel_counts.h"

enum { NL_MAX_PAPI_EVENTS = 16, NL_PAPI_NAME_BYTES = 128, NL_MAX_METERS = 32 };

typedef struct {
    uint32_t count;
    struct {
        nestlog_metric metric;
        uint32_t reading;
        int64_t last;
    } meters[NL_MAX_METERS];
    nl_kernel_reader kernel;
    bool has_papi;
    int papi_set;
    nl_held_file papi_witness; /* opened beside PAPI's descriptors: if the program closes them, it is gone too */
} nl_meter_state;

#endif

/* What a thread keeps for its meters. */
#ifndef NL_RECORD_METER_STATE_H
#define NL_RECORD_METER_STATE_H

#include "base/descriptors.h"
#include "nestlog/record.h"

enum { NL_MAX_PAPI_EVENTS = 16, NL_PAPI_NAME_BYTES = 128, NL_MAX_METERS = 32 };

typedef struct {
    uint32_t count, sources;
    struct {
        nestlog_metric metric;
        uint32_t reading;
        int64_t last;
    } meters[NL_MAX_METERS];
    nl_held_file io_file;
    int papi_set;
    nl_held_file papi_witness; /* opened beside PAPI's descriptors: if the program closes them, it is gone too */
    int64_t io_own_bytes;      /* read by the meter itself */
} nl_meter_state;

#endif

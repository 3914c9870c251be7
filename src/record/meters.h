/* Built-in metrics, or meters. They are read at every begin and end, and what they have gained goes to the event that
 * was open. */
#ifndef NL_METERS_H
#define NL_METERS_H

#include "base/buffer.h"
#include "nestlog/record.h"

enum { NL_MAX_PAPI_EVENTS = 16, NL_PAPI_NAME_BYTES = 128, NL_MAX_METERS = 32 };

struct nl_handler;

/* A thread's. */
typedef struct {
    uint32_t count, sources;
    struct {
        nestlog_metric metric;
        uint32_t reading;
        int64_t last;
    } meters[NL_MAX_METERS];
    int io_file, papi_set;
    int64_t io_own_bytes; /* read by the meter itself */
} nl_meter_state;

/* Turns on the metrics in the comma list `names`, which it takes apart, and no others.
 * Adds a line to `complaints` for each that is unknown or cannot be had. */
void nl_meters_choose(char *names, nl_string *complaints);

/* Starts this thread's meters as they are now chosen, from their present readings. */
void nl_meters_restart(nl_meter_state *state);
void nl_meters_read(struct nl_handler *handler);
void nl_meters_end_thread(nl_meter_state *state);

#endif

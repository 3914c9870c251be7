/* A call on a file is an event, and is also counted by its file and its operation. */
#pragma once

#include "recorder/handler.h"

/* Registers the metrics, and gives the calling thread its tables. */
void nl_file_calls_prepare(void);

/* One call of the C library's. It starts as zero, and stays so if the call is not recorded. */
typedef struct {
    nl_handler *handler;
    nestlog_id id;
    uint32_t node;
    bool has_node; /* or else it is left out or past a limit, and `node` is the enclosing one */
    uint64_t ticks;
    nl_level displaced; /* which a begin or an end may be using, if this call is from a signal handler */
} nl_file_call;

/* Whether a call that the calling thread made now would be the program's own: not one of ours, nor part of a call of
 * MPI's or of another on a file. */
bool nl_file_calls_count_here(void);

/* These keep errno. Between the last two, the caller has time to find the row. */
void nl_file_call_begin(nl_file_call *call, nestlog_id id);
void nl_file_call_end(nl_file_call *call);
void nl_file_call_count(const nl_file_call *call, nl_file_row row, nl_file_op op, uint64_t bytes);

/* For a thread that jumps out of a signal handler: ends the event of the call that the signal came in, if any. */
void nl_file_call_abandon(void);

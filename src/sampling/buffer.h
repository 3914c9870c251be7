/* Samples on their way from a thread's signal handler, which may neither lock nor allocate, to the table. */
#pragma once

#include <stdatomic.h>

#include "sampling/sample.h"

enum { NL_BUFFER_BYTES = 1 << 20 };

/* One thread puts, and one at a time takes. It starts again from the front whenever it is empty, so that only the pages
 * of the busiest round are ever used. */
typedef struct {
    _Atomic uint32_t put; /* hands the bytes over both ways, so each access acquires or releases */
    uint32_t taken;
    _Alignas(uint64_t) char bytes[NL_BUFFER_BYTES];
} nl_sample_buffer;

/* Where the next sample is to be built, and the room for it. NULL if not even its frames would fit. */
nl_stack_sample *nl_buffer_reserve(nl_sample_buffer *buffer, size_t *room);
void nl_buffer_put(nl_sample_buffer *buffer, const nl_stack_sample *sample);

/* It is valid until the next call. NULL if there is none. */
const nl_stack_sample *nl_buffer_take(nl_sample_buffer *buffer);

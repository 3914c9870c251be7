#include "sampling/buffer.h"

#include <string.h>

nl_stack_sample *nl_buffer_reserve(nl_sample_buffer *buffer, size_t *room)
{
    uint32_t start = buffer->put;
    *room = NL_BUFFER_BYTES - start;
    return *room >= sizeof(nl_stack_sample) ? (nl_stack_sample *)(buffer->bytes + start) : NULL;
}

void nl_buffer_put(nl_sample_buffer *buffer, const nl_stack_sample *sample)
{
    uint32_t start = (uint32_t)((const char *)sample - buffer->bytes), bytes = sample->bytes;
    if (atomic_compare_exchange_strong(&buffer->put, &start, start + bytes))
        return;
    memmove(buffer->bytes, sample, bytes); /* it was emptied meanwhile */
    buffer->put = bytes;
}

const nl_stack_sample *nl_buffer_take(nl_sample_buffer *buffer)
{
    if (atomic_compare_exchange_strong(&buffer->put, &(uint32_t){buffer->taken}, 0)) {
        buffer->taken = 0;
        return NULL;
    }
    const nl_stack_sample *sample = (const nl_stack_sample *)(buffer->bytes + buffer->taken);
    buffer->taken += sample->bytes;
    return sample;
}

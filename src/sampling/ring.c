#include "sampling/ring.h"

#include <string.h>

bool nl_ring_put(nl_ring *ring, const nl_stack_sample *sample)
{
    uint32_t start = ring->put, count = NL_SAMPLE_HEAD_WORDS + sample->frame_count;
    if (start + count - ring->taken > NL_RING_WORDS)
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(&ring->words[(start + i) % NL_RING_WORDS], (const char *)sample + i * sizeof(uint64_t),
               sizeof(uint64_t));
    ring->put = start + count;
    return true;
}

bool nl_ring_take(nl_ring *ring, nl_stack_sample *sample)
{
    uint32_t start = ring->taken, count = 0;
    if (start == ring->put)
        return false;
    for (; count < NL_SAMPLE_HEAD_WORDS || count < NL_SAMPLE_HEAD_WORDS + (uint32_t)sample->frame_count; count++)
        memcpy((char *)sample + count * sizeof(uint64_t), &ring->words[(start + count) % NL_RING_WORDS],
               sizeof(uint64_t));
    ring->taken = start + count;
    return true;
}

/* Samples on their way from a thread's signal handler, which may neither lock nor allocate, to the table. */
#pragma once

#include "rawdata/recording.h"
#include "sampling/unwind/unwinder.h"

typedef struct {
    uint64_t anchor; /* as in nl_sampled_frame */
    uint64_t ns;
    uint64_t at_ns; /* on the timeline's clock, if this is the main thread; else 0 */
    uint32_t generation;
    uint16_t frame_count;
    bool is_whole;                    /* it reaches the event, or the top of the stack */
    uintptr_t frames[NL_MOST_FRAMES]; /* from the innermost */
} nl_stack_sample;

enum { NL_RING_WORDS = 8192, NL_SAMPLE_HEAD_WORDS = offsetof(nl_stack_sample, frames) / sizeof(uint64_t) };

/* One thread puts, and one at a time takes. */
typedef struct {
    _Atomic uint32_t put, taken;
    uint64_t words[NL_RING_WORDS];
} nl_ring;

/* False if it is full. */
bool nl_ring_put(nl_ring *ring, const nl_stack_sample *sample);
bool nl_ring_take(nl_ring *ring, nl_stack_sample *sample);

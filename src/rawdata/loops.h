/* A thread's loops: their passes, and the routes that those took. */
#pragma once

#include "rawdata/block.h"

#define NL_MAX_LOOP_CHILDREN 63
#define NL_MAX_LOOP_ROUTES 32

typedef struct {
    uint64_t key; /* node's index, 0 */
    _Atomic uint64_t pass_began, pass_route, passes_in_call;
    _Atomic uint64_t passes, ticks, most_passes, min_ticks, max_ticks;
    _Atomic int32_t children[NL_MAX_LOOP_CHILDREN + 1]; /* the id for each bit of a route; the last bit has none */
    struct {
        _Atomic uint64_t route, passes;
    } routes[NL_MAX_LOOP_ROUTES];
} nl_recorded_loop;

/* A pass that is under way starts again. */
static inline void nl_reset_loop(void *entry, uint64_t now_ticks)
{
    nl_recorded_loop *loop = entry;
    bool is_under_way = nl_atomic_load(&loop->pass_began) != NL_CLOSED;
    _Atomic uint64_t *totals[] = {&loop->passes, &loop->ticks, &loop->most_passes, &loop->max_ticks, &loop->pass_route};
    for (size_t i = 0; i < NL_COUNT(totals); i++)
        nl_atomic_store(totals[i], 0);
    for (int i = 0; i < NL_MAX_LOOP_ROUTES; i++)
        nl_atomic_store(&loop->routes[i].passes, 0);
    nl_atomic_store(&loop->passes_in_call, is_under_way);
    nl_atomic_store(&loop->pass_began, is_under_way ? now_ticks : NL_CLOSED);
}

#define NL_LOOPS_BLOCK                                                                              \
    {                                                                                               \
        .entry_bytes = sizeof(nl_recorded_loop), .log2_per_block = 4, .most_entries = NL_MAX_PATHS, \
        .reset = nl_reset_loop                                                                      \
    }

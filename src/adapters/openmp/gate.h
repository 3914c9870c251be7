/* Tells a worker when the last of its team has come to a region's closing barrier. The runtime does not: it lets the
 * worker sleep there until the next region, so the serial time in between would count as its wait. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* It starts as zero. It counts the arrivals at every barrier, which all threads of a team come to in the same order. So
 * it opens whichever barrier a worker takes for the closing one. */
typedef struct {
    _Atomic uint64_t arrivals;
    _Atomic uint32_t rounds; /* the barriers that all have come to, doubled; odd once it is propped open */
    _Atomic uint32_t sleepers;
} nl_gate;

/* Returns the barrier's round, for nl_gate_wait. */
uint32_t nl_gate_arrive(nl_gate *gate, uint32_t team_size);

void nl_gate_wait(nl_gate *gate, uint32_t round);

/* From now on nobody waits. */
void nl_gate_prop_open(nl_gate *gate);

/* Chooses the allocations to sample. A block of a *period* or more is always taken, and weighs its size. The bytes of
 * all smaller blocks of a thread are cut into periods, and one byte of each is drawn at random. A block weighs a period
 * for each such byte in it. So its expected weight is its size, no pattern of the program's can fall into step, and an
 * unbroken run of blocks is off by less than two periods.
 *
 * It uses no floating point, whose flags and traps are the program's. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zero is ready, but for the seed. */
typedef struct {
    size_t left; /* bytes up to the drawn one, or else to the end of the period; so never more than a period */
    size_t period, after_drawn;
    bool ends_at_drawn;
    uint64_t random;
} nl_countdown;

/* The fast path. False if the block has to be weighed. */
static inline bool nl_countdown_passes(nl_countdown *countdown, size_t bytes)
{
    if (__builtin_expect(bytes >= countdown->left, 0))
        return false;
    countdown->left -= bytes;
    return true;
}

/* 0 if the block is no sample. `period` is for those that have yet to start. */
uint64_t nl_countdown_weigh(nl_countdown *countdown, size_t bytes, size_t period);

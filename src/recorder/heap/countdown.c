#include "recorder/heap/countdown.h"

#include "base/buffer.h"

/* A linear congruential generator with Knuth's constants, of which only the high bits count. */
static uint64_t random_below(uint64_t *state, uint64_t count)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint64_t)((nl_u128)*state * count >> 64);
}

static void start_period(nl_countdown *countdown, size_t period)
{
    countdown->period = period;
    countdown->left = 1 + random_below(&countdown->random, period);
    countdown->after_drawn = period - countdown->left;
    countdown->ends_at_drawn = true;
}

uint64_t nl_countdown_weigh(nl_countdown *countdown, size_t bytes, size_t period)
{
    if (bytes >= countdown->period && period != countdown->period) /* such a block is here whatever was drawn */
        start_period(countdown, period);
    if (bytes >= countdown->period)
        return bytes;
    uint64_t weight = 0;
    while (!nl_countdown_passes(countdown, bytes)) {
        bytes -= countdown->left;
        if (countdown->ends_at_drawn) {
            weight += countdown->period;
            countdown->left = countdown->after_drawn;
            countdown->ends_at_drawn = false;
        } else {
            start_period(countdown, period);
        }
    }
    return weight;
}

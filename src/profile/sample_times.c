#include "profile/sample_times.h"

/* The last steps of SplitMix64. */
static uint64_t scramble(uint32_t level, uint64_t number)
{
    uint64_t bits = (number * 64 + level + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* The number of a sample at the level below its own. */
static uint64_t number_below(uint32_t level, uint64_t number)
{
    return 2 * number + scramble(level, number) % 2;
}

bool nl_window_is_sound(nl_sample_window window)
{
    return window.level <= NL_LAST_LEVEL && window.count <= NL_MOST_TIMELINE_SAMPLES &&
           window.first <= NL_LATEST_NS / nl_interval_ns(window.level) + 1;
}

uint64_t nl_sample_time_ns(uint32_t level, uint64_t number)
{
    for (; level > 0; level--)
        number = number_below(level, number);
    return number * nl_interval_ns(0) + scramble(0, number) % nl_interval_ns(0);
}

uint64_t nl_sample_times_before(uint32_t level, uint64_t ns)
{
    ns = NL_MIN(ns, NL_LATEST_NS);
    uint64_t number = ns / nl_interval_ns(level);
    return number + (nl_sample_time_ns(level, number) < ns);
}

bool nl_sample_time_is_kept(uint32_t level, uint64_t number)
{
    return number_below(level + 1, number / 2) == number;
}

/* Of the samples below `number`, how many the next level keeps. */
static uint64_t kept_below(uint32_t level, uint64_t number)
{
    return number / 2 + (number % 2 && nl_sample_time_is_kept(level, number - 1));
}

nl_sample_window nl_window_thinned(nl_sample_window window)
{
    uint64_t first = kept_below(window.level, window.first);
    uint64_t end = kept_below(window.level, window.first + window.count);
    return (nl_sample_window){.first = first, .count = (uint32_t)(end - first), .level = window.level + 1};
}

nl_sample_window nl_window_union(nl_sample_window a, nl_sample_window b)
{
    for (;;) {
        uint64_t first = NL_MIN(a.first, b.first), end = NL_MAX(a.first + a.count, b.first + b.count);
        if (a.level == b.level && end - first <= NL_MOST_TIMELINE_SAMPLES)
            return (nl_sample_window){.first = first, .count = (uint32_t)(end - first), .level = a.level};
        nl_sample_window *finer = a.level < b.level ? &a : &b;
        *finer = nl_window_thinned(*finer);
    }
}

uint32_t nl_window_move(nl_sample_window from, uint32_t position, nl_sample_window to)
{
    uint64_t number = from.first + position;
    for (uint32_t level = from.level; level < to.level; level++, number /= 2)
        if (!nl_sample_time_is_kept(level, number))
            return NL_NONE;
    return (uint32_t)(number - to.first);
}

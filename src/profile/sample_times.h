/* A *timeline sample* says what a main thread was doing at one instant; the manual and the XML call it a moment. It is
 * no sample of a call stack. The sample times are a function of the time since init alone, so all ranks agree on them
 * without communicating. At level 0 there is one in each interval of 2^16 ns, and each level keeps one of every two of
 * the level below. docs/nestlog.xsd gives the rule, which never changes. */
#pragma once

#include "base/array.h"

enum { NL_MOST_TIMELINE_SAMPLES = 2048, NL_FIRST_INTERVAL_BITS = 16, NL_LAST_LEVEL = 36 };

#define NL_LATEST_NS (UINT64_C(1) << 62)

/* The origin of ranks that cannot agree on the instant of init. They count from 1970, by the system's clock. */
#define NL_ORIGIN_1970 1

/* Sample times that follow each other at one level. A position is a sample's number less `first`. */
typedef struct {
    uint64_t first;
    uint32_t count, level;
} nl_sample_window;

static inline uint64_t nl_interval_ns(uint32_t level)
{
    return UINT64_C(1) << (NL_FIRST_INTERVAL_BITS + level);
}

static inline bool nl_window_equal(nl_sample_window a, nl_sample_window b)
{
    return a.first == b.first && a.count == b.count && a.level == b.level;
}

/* Whether it is within the limits above. */
bool nl_window_is_sound(nl_sample_window window);

uint64_t nl_sample_time_ns(uint32_t level, uint64_t number);

/* How many lie before this time, which is also the number of the next. */
uint64_t nl_sample_times_before(uint32_t level, uint64_t ns);

/* Whether the next level keeps it. There its number is half of this one. */
bool nl_sample_time_is_kept(uint32_t level, uint64_t number);

/* What the next level keeps of a window. */
nl_sample_window nl_window_thinned(nl_sample_window window);

/* The finest window that covers both. */
nl_sample_window nl_window_union(nl_sample_window a, nl_sample_window b);

/* The position in `to`, which covers `from`; NL_NONE if its level does not keep that sample. */
uint32_t nl_window_move(nl_sample_window from, uint32_t position, nl_sample_window to);

/* A recorded series of samples. It has one writer. Times are in ns since init. */
#pragma once

#include "profile/sample_times.h"
#include "rawdata/block.h"

/* A value for each sample. Thinning writes the other copy, so a process that dies leaves one whole. */
typedef struct {
    _Atomic uint32_t whole;
    struct nl_series_copy {
        _Atomic uint64_t first;
        _Atomic uint32_t count, level;
        _Atomic uint32_t values[NL_MOST_TIMELINE_SAMPLES];
    } copies[2];
} nl_series;

/* Empties it. Its first sample will be the first from `ns` on. */
void nl_series_start(nl_series *series, uint64_t ns);

/* Gives `value` to all samples before `until_ns` that have none, and thins the series to make room. */
void nl_series_extend(nl_series *series, uint32_t value, uint64_t until_ns);

/* To this level, unless it is coarser already. */
void nl_series_thin(nl_series *series, uint32_t level);

nl_sample_window nl_series_window(const nl_series *series);

/* Only for its writer. Any other thread makes a copy first. */
static inline uint32_t nl_series_at(const nl_series *series, uint32_t position)
{
    return nl_atomic_load(&series->copies[nl_atomic_load(&series->whole)].values[position]);
}

/* From one that its writer may be changing. False if it is damaged. */
bool nl_series_copy(nl_series *to, const nl_series *from);

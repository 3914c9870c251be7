#include "rawdata/series.h"

typedef struct nl_series_copy copy;

static uint32_t whole_of(const nl_series *series)
{
    return atomic_load_explicit(&series->whole, memory_order_acquire) % 2;
}

static nl_sample_window window_of(const copy *from)
{
    return (nl_sample_window){.first = nl_atomic_load(&from->first),
                              .count = atomic_load_explicit(&from->count, memory_order_acquire),
                              .level = nl_atomic_load(&from->level)};
}

static copy *spare_of(nl_series *series)
{
    return &series->copies[!whole_of(series)];
}

/* The spare copy, which has its values, becomes the whole one. */
static void turn_to_spare(nl_series *series, nl_sample_window window)
{
    copy *spare = spare_of(series);
    nl_atomic_store(&spare->first, window.first);
    nl_atomic_store(&spare->count, window.count);
    nl_atomic_store(&spare->level, window.level);
    atomic_store_explicit(&series->whole, !whole_of(series), memory_order_release);
}

nl_sample_window nl_series_window(const nl_series *series)
{
    return window_of(&series->copies[whole_of(series)]);
}

void nl_series_start(nl_series *series, uint64_t ns)
{
    turn_to_spare(series, (nl_sample_window){.first = nl_sample_times_before(0, ns)});
}

static nl_sample_window thin(nl_series *series, nl_sample_window window)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < window.count; i++)
        if (nl_sample_time_is_kept(window.level, window.first + i))
            nl_atomic_store(&spare_of(series)->values[kept++], nl_series_at(series, i));
    turn_to_spare(series, nl_window_thinned(window));
    return nl_series_window(series);
}

void nl_series_thin(nl_series *series, uint32_t level)
{
    for (nl_sample_window window = nl_series_window(series); window.level < level;)
        window = thin(series, window);
}

void nl_series_extend(nl_series *series, uint32_t value, uint64_t until_ns)
{
    nl_sample_window window = nl_series_window(series);
    uint64_t end;
    while ((end = nl_sample_times_before(window.level, until_ns)) > window.first + NL_MOST_TIMELINE_SAMPLES)
        window = thin(series, window);
    copy *whole = &series->copies[whole_of(series)];
    for (; window.first + window.count < end; window.count++)
        nl_atomic_store(&whole->values[window.count], value);
    atomic_store_explicit(&whole->count, window.count, memory_order_release);
}

bool nl_series_copy(nl_series *to, const nl_series *from)
{
    const copy *whole = &from->copies[whole_of(from)];
    nl_sample_window window = window_of(whole);
    if (!nl_window_is_sound(window))
        return false;
    for (uint32_t i = 0; i < window.count; i++)
        nl_atomic_store(&spare_of(to)->values[i], nl_atomic_load(&whole->values[i]));
    turn_to_spare(to, window);
    return true;
}

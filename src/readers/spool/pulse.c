#include "readers/spool/pulse.h"

#include <stdio.h>

#include "tables/metadata.h"

static void add_timed(nl_profile *profile, nl_metadata_kind kind, const nl_pulse *pulse, nl_span ranks)
{
    char ns[24];
    snprintf(ns, sizeof ns, "%llu", (unsigned long long)pulse->run_ns);
    nl_metadata_add(profile, kind, nl_ending_words[pulse->ending.cause], ns, 0, ranks);
}

static const nl_pulse *earlier(const nl_pulse *so_far, const nl_pulse *other)
{
    return so_far && so_far->ending.when_ns <= other->ending.when_ns ? so_far : other;
}

/* Once a rank fails, the launcher ends the others. So the first ending is the job's, unless a rank of a spool was
 * killed unheard and may have been that one. */
static void add_first_endings(nl_profile *profile, const nl_pulses *pulses)
{
    const nl_pulse *first = NULL, *failed = NULL;
    bool has_unheard = false;
    NL_EACH (const nl_pulse, pulse, pulses->items, pulses->count) {
        has_unheard |= pulse->state == NL_SPOOL_RECORDING && !pulse->ending.cause;
        if (nl_has_ended(pulse->ending))
            first = earlier(first, pulse);
        if (nl_is_failure(pulse->ending.cause))
            failed = earlier(failed, pulse);
    }
    if (first && (failed || !has_unheard || first->ending.cause == NL_ENDED_BY_WATCHDOG))
        add_timed(profile, NL_META_ENDING, first, profile->about.ranks);
    if (failed)
        nl_metadata_add(profile, NL_META_FIRST_FAILURE, nl_ending_words[failed->ending.cause],
                        failed->ending.is_on_worker ? NL_ON_WORKER : "", 0,
                        nl_ranks_one(&profile->ranges, failed->rank));
}

static void add_last_save(nl_profile *profile, const nl_pulses *pulses)
{
    const nl_pulse *shortest = NULL;
    nl_span ranks = {0};
    NL_EACH (const nl_pulse, pulse, pulses->items, pulses->count) {
        if (pulse->state != NL_SPOOL_SAVED || nl_has_ended(pulse->ending))
            continue;
        nl_ranks_extend(&profile->ranges, &ranks, (nl_range){.first = pulse->rank, .count = 1, .stride = 1});
        if (!shortest || pulse->run_ns < shortest->run_ns)
            shortest = pulse;
    }
    if (shortest)
        add_timed(profile, NL_META_LAST_SAVE, shortest, ranks);
}

static uint32_t count_in_state(const nl_pulses *pulses, nl_spool_state state)
{
    uint32_t count = 0;
    NL_EACH (const nl_pulse, pulse, pulses->items, pulses->count)
        count += pulse->state == state;
    return count;
}

void nl_describe_ending(nl_profile *profile, const nl_pulses *pulses, const char *job)
{
    if (count_in_state(pulses, NL_SPOOL_FINISHED) == pulses->count)
        return;
    char source[2 * NL_SPOOL_NAME_BYTES];
    snprintf(source, sizeof source, NL_SPOOL_SOURCE "%s", job);
    nl_metadata_add(profile, NL_META_SOURCE, source, count_in_state(pulses, NL_SPOOL_SAVED) ? NL_SAVED_SOURCE : "", 0,
                    profile->about.ranks);
    add_first_endings(profile, pulses);
    add_last_save(profile, pulses);
}

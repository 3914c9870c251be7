#include "analysis/hosts.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/threads.h"
#include "tables/metadata.h"
#include "tables/rows.h"

nl_hosts nl_hosts_of_kept_ranks(const nl_profile *profile)
{
    nl_hosts hosts = {0};
    NL_EACH_IN (nl_row, row, profile->rows, profile->nodes.items[0].rows) {
        if (hosts.count && hosts.items[hosts.count - 1].rank == row->rank)
            continue;
        const nl_metadata *entry = nl_metadata_find(profile, NL_META_HOST, row->rank);
        NL_APPEND(&hosts, ((nl_host){.rank = row->rank, .name = nl_text_of(profile, entry ? entry->subject : 0)}));
    }
    return hosts;
}

static int compare_ranks(const void *a, const void *b)
{
    return NL_COMPARE(((const nl_host *)a)->rank, ((const nl_host *)b)->rank);
}

const char *nl_host_of(const nl_hosts *hosts, int32_t rank)
{
    const nl_host *host =
        hosts->count ? bsearch(&(nl_host){.rank = rank}, hosts->items, hosts->count, sizeof *host, compare_ranks)
                     : NULL;
    return host ? host->name : "";
}

static uint32_t count_processors(const char *set)
{
    nl_ranges ranges = {0};
    nl_span span;
    uint32_t count = nl_ranks_parse(&ranges, set, &span) ? nl_ranks_count(nl_ranks_in(&ranges, span)) : 0;
    free(ranges.items);
    return count;
}

nl_placement nl_rank_placement(const nl_profile *profile, int32_t rank)
{
    enum { MOST_THREADS = 1 << 16 };
    const nl_metadata *host = nl_metadata_find(profile, NL_META_HOST, rank),
                      *cpus = nl_metadata_find(profile, NL_META_CPUS, rank),
                      *stated = nl_metadata_find(profile, NL_META_THREADS, rank);
    double threads = fmax(nl_most_threads(profile), stated ? nl_metadata_number(profile, stated->subject) : 0);
    nl_placement place = {.threads = (uint32_t)fmin(threads, MOST_THREADS)};
    if (!host || !cpus)
        return place;
    place.set = nl_text_of(profile, cpus->subject);
    place.processors = count_processors(place.set);
    nl_ranks there = nl_ranks_of(profile, host->ranks);
    for (uint32_t i = 0; i < nl_ranks_count(there); i++)
        place.ranks += nl_ranks_has(nl_ranks_of(profile, cpus->ranks), nl_ranks_at(there, i));
    return place;
}

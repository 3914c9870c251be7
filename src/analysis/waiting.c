#include "analysis/waiting.h"

#include <stdlib.h>

#include "base/lookup.h"
#include "profile/query.h"
#include "tables/rows.h"
#include "tables/timeline.h"

enum { ENOUGH_SAMPLES = 128 };

bool nl_profile_knows_waiting(const nl_profile *profile)
{
    return profile->sample_totals.count && nl_profile_knows_mpi(profile);
}

/* More are claimed only by a damaged file, or a small part of a profile. */
static bool sees_kept_ranks(const nl_profile *profile)
{
    return nl_ranks_count(nl_kept_ranks(profile)) <= profile->occupancies.count;
}

bool nl_timeline_is_long_enough(const nl_profile *profile)
{
    return profile->sample_totals.count >= ENOUGH_SAMPLES && sees_kept_ranks(profile) && nl_profile_knows_mpi(profile);
}

nl_waiting nl_occupancy_waiting(const nl_profile *profile, const nl_occupancy *occupancy)
{
    const nl_sample_totals *totals = &profile->sample_totals.items[occupancy->sample];
    double ns = (double)occupancy->count * nl_timeline_interval_ns(profile);
    if (nl_is_waiting(occupancy))
        return (nl_waiting){.waiting_ns = ns, .transfer_ns = totals->working ? 0 : ns};
    return (nl_waiting){.working_ns = ns, .caused_ns = ns * totals->waiting / NL_MAX(totals->working, 1)};
}

static void add(nl_waiting *sum, nl_waiting part)
{
    sum->working_ns += part.working_ns;
    sum->caused_ns += part.caused_ns;
    sum->waiting_ns += part.waiting_ns;
    sum->transfer_ns += part.transfer_ns;
}

nl_waiting nl_node_waiting(const nl_profile *profile, const nl_node *node)
{
    nl_waiting sum = {0};
    NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, node->occupancies)
        add(&sum, nl_occupancy_waiting(profile, occupancy));
    return sum;
}

nl_waiting nl_run_waiting(const nl_profile *profile)
{
    nl_waiting sum = {0};
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        add(&sum, nl_node_waiting(profile, node));
    return sum;
}

nl_split nl_caused_by_activity(const nl_profile *profile, nl_span nodes)
{
    nl_split caused = {0};
    NL_EACH_IN (nl_node, node, profile->nodes, nodes)
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, node->occupancies)
            caused.ns[occupancy->activity] += nl_occupancy_waiting(profile, occupancy).caused_ns;
    return caused;
}

double *nl_caused_by_node(const nl_profile *profile)
{
    double *caused = nl_zeroed(profile->nodes.count, sizeof *caused);
    for (uint32_t i = profile->nodes.count; caused && i--;) {
        const nl_node *node = &profile->nodes.items[i];
        caused[i] += nl_node_waiting(profile, node).caused_ns;
        if (i)
            caused[node->parent] += caused[i];
    }
    return caused;
}

static void add_to_row(double *caused, const nl_profile *profile, const nl_node *node, int32_t rank, double ns)
{
    uint32_t row = ns > 0 ? nl_main_row(profile, node, rank) : NL_NONE;
    if (row != NL_NONE)
        caused[row] += ns;
}

double *nl_caused_by_row(const nl_profile *profile)
{
    double *caused = nl_zeroed(profile->rows.count, sizeof *caused);
    for (uint32_t i = profile->nodes.count; caused && i--;) {
        const nl_node *node = &profile->nodes.items[i];
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, node->occupancies)
            add_to_row(caused, profile, node, occupancy->rank, nl_occupancy_waiting(profile, occupancy).caused_ns);
        for (uint32_t row = node->rows.first; i && row < node->rows.first + node->rows.count; row++)
            add_to_row(caused, profile, &profile->nodes.items[node->parent], profile->rows.items[row].rank,
                       caused[row]);
    }
    return caused;
}

/* NULL if out of memory. */
static nl_rank_waiting *entry_of(nl_ranks_waiting *all, nl_lookup *lookup, int32_t rank, bool is_kept)
{
    uint64_t hash = nl_hash_bytes(NL_HASH_START, &rank, sizeof rank);
    for (nl_search search = nl_lookup_start(lookup, hash); all->items && nl_lookup_next(lookup, &search);)
        if (all->items[search.item].rank == rank)
            return &all->items[search.item];
    if (!NL_RESERVE(all, 1) || !all->items || !nl_lookup_add(lookup, hash, all->count)) {
        all->failed = true;
        return NULL;
    }
    all->items[all->count] = (nl_rank_waiting){.rank = rank, .is_kept = is_kept};
    return &all->items[all->count++];
}

static int compare_caused(const void *left, const void *right)
{
    const nl_rank_waiting *a = left, *b = right;
    return a->own.caused_ns != b->own.caused_ns ? NL_COMPARE(b->own.caused_ns, a->own.caused_ns)
                                                : NL_COMPARE(a->rank, b->rank);
}

nl_ranks_waiting nl_waiting_by_rank(const nl_profile *profile, const bool *wanted)
{
    nl_ranks_waiting all = {0};
    nl_lookup lookup = {0};
    nl_ranks kept = nl_kept_ranks(profile);
    NL_EACH (const nl_range, range, kept.ranges, sees_kept_ranks(profile) ? kept.range_count : 0)
        for (int32_t i = 0; i < range->count; i++)
            entry_of(&all, &lookup, range->first + i * range->stride, true);
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        if (wanted && !wanted[i])
            continue;
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, profile->nodes.items[i].occupancies) {
            nl_rank_waiting *entry =
                occupancy->rank < 0 ? NULL : entry_of(&all, &lookup, occupancy->rank, occupancy->is_kept);
            if (entry)
                add(&entry->own, nl_occupancy_waiting(profile, occupancy));
        }
    }
    free(lookup.slots);
    nl_sort(all.items, all.count, sizeof(nl_rank_waiting), compare_caused);
    return all;
}

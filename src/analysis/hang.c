#include "analysis/hang.h"

#include <stdlib.h>
#include <string.h>

#include "base/lookup.h"
#include "profile/query.h"
#include "tables/metadata.h"
#include "tables/positions.h"

/* Heartbeats are a second apart, so in this time all the ranks were seen to stand still at once. */
#define STILL_S 2
#define LEAST_PATIENCE_NS 1e9 /* of the watchdog */

double nl_hang_ns(const nl_profile *profile)
{
    double sum_ns = 0, longest_ns = 0;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        const nl_position *position = nl_node_position(profile, node, false);
        if (!position || !nl_node_needs_other_ranks(profile, node))
            continue;
        sum_ns += (double)position->most_ns * nl_ranks_count(nl_ranks_of(profile, position->ranks));
        longest_ns = NL_MAX(longest_ns, (double)position->most_ns);
    }
    if (!nl_profile_was_ended_by(profile, NL_ENDED_BY_WATCHDOG))
        return sum_ns / profile->about.rank_count;
    /* Every rank stood still, but one that polled or slept has no call whose age tells for how long. */
    return longest_ns >= LEAST_PATIENCE_NS ? longest_ns : nl_profile_run_ns(profile);
}

bool nl_may_hold_hang(const nl_profile *profile, uint32_t node)
{
    const nl_node *at = &profile->nodes.items[node];
    while (at->depth && (nl_is_function(profile, at) || nl_node_is_mpi(profile, at)))
        at = &profile->nodes.items[at->parent];
    return at->open_ranks.count > 0;
}

uint32_t nl_find_waiter(const nl_profile *profile, int32_t rank)
{
    const nl_waiter *found = profile->waiters.count ? bsearch(&rank, profile->waiters.items, profile->waiters.count,
                                                              sizeof(nl_waiter), nl_compare_indices)
                                                    : NULL;
    return found ? (uint32_t)(found - profile->waiters.items) : NL_NONE;
}

bool nl_has_arrived(const nl_hang *hang, int32_t rank, uint32_t place)
{
    uint32_t waiter = nl_find_waiter(hang->profile, rank);
    nl_span pending = waiter == NL_NONE ? (nl_span){0} : hang->profile->waiters.items[waiter].pending;
    for (uint32_t i = pending.first; i < pending.first + pending.count; i++)
        if (hang->place_of[i] == place)
            return true;
    return false;
}

/* Communicators are told apart only by their members, and those only where both sides know them. */
static bool fits(const nl_pending *send, int32_t from, const nl_pending *receive, int32_t to)
{
    bool may_share_comm = !send->members.stride || !receive->members.stride ||
                          memcmp(&send->members, &receive->members, sizeof(nl_range)) == 0;
    return send->kind == NL_PENDING_SEND && receive->kind == NL_PENDING_RECEIVE && send->peer == to &&
           (receive->peer == NL_ANY || receive->peer == from) &&
           (receive->tag == NL_ANY || receive->tag == send->tag) && may_share_comm;
}

bool nl_is_matched(const nl_profile *profile, const nl_waiter *waiter, const nl_pending *operation)
{
    uint32_t peer = operation->peer >= 0 ? nl_find_waiter(profile, operation->peer) : NL_NONE;
    if (peer == NL_NONE)
        return false;
    const nl_waiter *other = &profile->waiters.items[peer];
    NL_EACH_IN (nl_pending, theirs, profile->pending, other->pending)
        if (fits(operation, waiter->rank, theirs, other->rank) || fits(theirs, other->rank, operation, waiter->rank))
            return true;
    return false;
}

/* By a call that it is in with the same members. It may have left a collective that is only slow for the others. */
static bool has_not_entered(const nl_profile *profile, const nl_waiter *member, const nl_pending *collective)
{
    int32_t furthest = INT32_MIN;
    bool is_in_another = false;
    NL_EACH_IN (nl_pending, own, profile->pending, member->pending) {
        if (!own->is_awaited || !own->serial || memcmp(&own->members, &collective->members, sizeof(nl_range)) != 0)
            continue;
        int32_t ahead = (int32_t)(own->serial - collective->serial);
        furthest = NL_MAX(furthest, ahead);
        is_in_another |= !ahead && own->kind == NL_PENDING_COLLECTIVE && own->tag != collective->tag;
    }
    return furthest != INT32_MIN && (furthest < 0 || (!furthest && is_in_another));
}

static int32_t find_absentee(const nl_hang *hang, uint32_t place)
{
    const nl_pending *collective = &hang->places.items[place].operation;
    nl_ranks members = {.ranges = &collective->members, .range_count = 1};
    if (collective->kind != NL_PENDING_COLLECTIVE || !collective->serial || !collective->members.stride)
        return -1;
    NL_EACH (const nl_waiter, member, hang->profile->waiters.items, hang->profile->waiters.count)
        if (nl_ranks_has(members, member->rank) && has_not_entered(hang->profile, member, collective) &&
            !nl_has_arrived(hang, member->rank, place))
            return member->rank;
    return -1;
}

static uint32_t find_place(nl_hang *hang, nl_lookup *lookup, nl_pending operation)
{
    operation.is_awaited = 0;
    uint64_t hash = nl_hash_bytes(NL_HASH_START, &operation, sizeof operation);
    for (nl_search search = nl_lookup_start(lookup, hash); hang->places.items && nl_lookup_next(lookup, &search);)
        if (memcmp(&hang->places.items[search.item].operation, &operation, sizeof operation) == 0)
            return search.item;
    if (!NL_RESERVE(&hang->places, 1) || !hang->places.items || !nl_lookup_add(lookup, hash, hang->places.count)) {
        hang->places.failed = true;
        return NL_NONE;
    }
    hang->places.items[hang->places.count] = (nl_meeting_place){.operation = operation};
    return hang->places.count++;
}

static void find_places(nl_hang *hang)
{
    const nl_profile *profile = hang->profile;
    nl_lookup lookup = {0};
    memset(hang->place_of, 0xff, profile->pending.count * sizeof *hang->place_of);
    NL_EACH (const nl_waiter, waiter, profile->waiters.items, profile->waiters.count) {
        NL_EACH_IN (nl_pending, operation, profile->pending, waiter->pending) {
            bool has_place = operation->peer == NL_ANY && !hang->places.failed;
            hang->place_of[operation - profile->pending.items] =
                has_place ? find_place(hang, &lookup, *operation) : NL_NONE;
        }
    }
    free(lookup.slots);
}

/* Whether something that it waits on may end by itself, as far as we can see. */
static bool may_go_on(const nl_hang *hang, const nl_waiter *waiter)
{
    const nl_profile *profile = hang->profile;
    bool awaits_any = false;
    NL_EACH_IN (nl_pending, operation, profile->pending, waiter->pending) {
        uint32_t place = hang->place_of[operation - profile->pending.items];
        if (!operation->is_awaited)
            continue;
        awaits_any = true;
        bool is_unknown = operation->peer == NL_NOT_KNOWN || (place != NL_NONE && !operation->members.stride);
        bool may_all_have_come =
            operation->kind == NL_PENDING_COLLECTIVE && (place == NL_NONE || hang->places.items[place].absentee < 0);
        if (is_unknown || may_all_have_come || nl_is_matched(profile, waiter, operation))
            return true;
    }
    return !awaits_any || !waiter->is_blocked;
}

/* A receive from any rank is found from the side of the send. */
static void free_matched_receivers(nl_hang *hang)
{
    const nl_profile *profile = hang->profile;
    NL_EACH (const nl_waiter, waiter, profile->waiters.items, profile->waiters.count) {
        NL_EACH_IN (nl_pending, send, profile->pending, waiter->pending) {
            uint32_t to = send->kind == NL_PENDING_SEND ? nl_find_waiter(profile, send->peer) : NL_NONE;
            nl_span theirs = to == NL_NONE ? (nl_span){0} : profile->waiters.items[to].pending;
            NL_EACH_IN (nl_pending, receive, profile->pending, theirs)
                if (receive->is_awaited && fits(send, waiter->rank, receive, send->peer))
                    hang->is_stuck[to] = false;
        }
    }
}

/* A rank that fell silent early may have moved since, or died, and the others may have come to wait only for that. */
static void free_those_not_seen_still(nl_hang *hang)
{
    const nl_profile *profile = hang->profile;
    int64_t first_silent = INT64_MAX;
    for (uint32_t i = 0; i < profile->waiters.count; i++)
        first_silent = hang->is_stuck[i] ? NL_MIN(first_silent, profile->waiters.items[i].heard) : first_silent;
    for (uint32_t i = 0; i < profile->waiters.count; i++) {
        const nl_waiter *waiter = &profile->waiters.items[i];
        hang->is_stuck[i] &= (double)waiter->age_ns / 1e9 >= (double)(waiter->heard - first_silent) + STILL_S;
    }
}

static bool is_rank_stuck(const nl_hang *hang, int32_t rank)
{
    uint32_t waiter = nl_find_waiter(hang->profile, rank);
    return waiter != NL_NONE && hang->is_stuck[waiter];
}

static bool waits_on_a_free_rank(const nl_hang *hang, const nl_waiter *waiter)
{
    NL_EACH_IN (nl_pending, operation, hang->profile->pending, waiter->pending) {
        uint32_t place = hang->place_of[operation - hang->profile->pending.items];
        if (operation->is_awaited &&
            (place == NL_NONE ? !is_rank_stuck(hang, operation->peer) : hang->places.items[place].has_free_member))
            return true;
    }
    return false;
}

/* Sweeps go up and down in turn, so that a chain of ranks in either order takes one. */
static void spread_freedom(nl_hang *hang)
{
    uint32_t count = hang->profile->waiters.count;
    for (bool has_changed = true, goes_up = true; has_changed; goes_up = !goes_up) {
        has_changed = false;
        NL_EACH (nl_meeting_place, place, hang->places.items, hang->places.count) {
            nl_range members = place->operation.members;
            for (int32_t i = 0; i < members.count && !place->has_free_member; i++)
                place->has_free_member = !members.stride || !is_rank_stuck(hang, members.first + i * members.stride);
        }
        for (uint32_t step = 0; step < count; step++) {
            uint32_t i = goes_up ? step : count - 1 - step;
            if (hang->is_stuck[i] && waits_on_a_free_rank(hang, &hang->profile->waiters.items[i])) {
                hang->is_stuck[i] = false;
                has_changed = true;
            }
        }
    }
}

bool nl_hang_make(nl_hang *hang, const nl_profile *profile)
{
    *hang = (nl_hang){.profile = profile,
                      .is_stuck = nl_zeroed(profile->waiters.count, sizeof(bool)),
                      .place_of = nl_zeroed(profile->pending.count, sizeof(uint32_t))};
    if (!hang->is_stuck || !hang->place_of)
        return false;
    find_places(hang);
    if (hang->places.failed)
        return false;
    for (uint32_t i = 0; i < hang->places.count; i++)
        hang->places.items[i].absentee = find_absentee(hang, i);
    for (uint32_t i = 0; i < profile->waiters.count; i++)
        hang->is_stuck[i] = !may_go_on(hang, &profile->waiters.items[i]);
    free_matched_receivers(hang);
    free_those_not_seen_still(hang);
    spread_freedom(hang);
    return true;
}

void nl_hang_free(nl_hang *hang)
{
    free(hang->is_stuck);
    free(hang->place_of);
    free(hang->places.items);
}

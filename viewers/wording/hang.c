#include "viewers/wording/hang.h"

#include <stdlib.h>

#include "analysis/hang.h"
#include "profile/path.h"
#include "profile/short_name.h"
#include "tables/waiters.h"
#include "viewers/wording/positions.h"

#define LONG_NS 1000000000
enum { MOST_LINES = 8, MOST_DEADLOCKS = 2, MOST_LINKS = 4 };

typedef struct {
    nl_string *lines;
    const nl_profile *profile;
    nl_hang hang;
    nl_spots spots;
    bool *is_told; /* for each waiter */
    uint32_t line_count;
} teller;

static bool is_mpi(const nl_profile *profile, uint32_t node)
{
    return nl_node_needs_other_ranks(profile, &profile->nodes.items[node]);
}

/* Where its main thread is; or if `wants_call` and that is not in MPI, a worker that is. NULL if it is not known. */
static const nl_spot *spot_of(const teller *work, int32_t rank, bool wants_call)
{
    const nl_spot *found = NULL;
    NL_EACH (const nl_spot, spot, work->spots.items, work->spots.count) {
        if (!nl_ranks_has(nl_ranks_of(work->profile, spot->position->ranks), rank) ||
            (wants_call && !is_mpi(work->profile, spot->node)))
            continue;
        if (!spot->position->is_of_workers)
            return spot;
        found = wants_call ? spot : NULL;
    }
    return found;
}

static bool waits_long(const teller *work, int32_t rank)
{
    uint32_t waiter = nl_find_waiter(work->profile, rank);
    return waiter != NL_NONE && work->profile->waiters.items[waiter].age_ns >= LONG_NS;
}

static void add_call(const teller *work, const char *verb, int32_t rank)
{
    const nl_spot *spot = spot_of(work, rank, true);
    nl_string_add(work->lines, verb);
    if (!spot)
        return;
    nl_string_add(work->lines, spot->position->is_of_workers ? " on a worker in " : " in ");
    nl_name_show(work->lines, work->profile, nl_node_name(work->profile, &work->profile->nodes.items[spot->node]), 60);
}

/* The tag, and the communicator unless it has all ranks. */
static void add_envelope(const teller *work, const nl_pending *operation)
{
    const nl_about *about = &work->profile->about;
    uint32_t world = about->rank_count + nl_ranks_count(nl_ranks_of(work->profile, about->missing_ranks));
    bool has_tag = operation->kind != NL_PENDING_COLLECTIVE;
    bool is_part = !operation->members.stride || (uint32_t)operation->members.count < world;
    if (!has_tag && !is_part)
        return;
    nl_string_add(work->lines, " (");
    if (has_tag && operation->tag == NL_ANY)
        nl_string_add(work->lines, "any tag");
    else if (has_tag)
        nl_string_format(work->lines, "tag %d", operation->tag);
    nl_string_add(work->lines, !is_part ? "" : has_tag ? ", on a communicator of " : "on a communicator of ");
    if (is_part && operation->members.stride && operation->members.count)
        nl_ranks_describe(work->lines, (nl_ranks){.ranges = &operation->members, .range_count = 1});
    else if (is_part)
        nl_string_format(work->lines, "%d ranks", operation->members.count);
    nl_string_add(work->lines, ")");
}

/* ", which is in solve/assemble" */
static void add_whereabouts(const teller *work, nl_ranks ranks)
{
    int32_t first = nl_ranks_at(ranks, 0);
    const nl_spot *spot = spot_of(work, first, false);
    bool is_one = nl_ranks_count(ranks) == 1, are_together = spot;
    for (uint32_t i = 1; are_together && i < nl_ranks_count(ranks); i++)
        are_together = nl_ranks_has(nl_ranks_of(work->profile, spot->position->ranks), nl_ranks_at(ranks, i));
    if (!spot && !nl_ranks_has(nl_ranks_of(work->profile, work->profile->about.missing_ranks), first))
        return;
    if (is_one || are_together)
        nl_string_add(work->lines, is_one ? ", which is " : ", which are ");
    else
        nl_string_format(work->lines, ", of which rank %d is ", first);
    nl_string_add(work->lines, !spot ? "missing" : spot->node ? "in " : "outside all events");
    if (spot && spot->node)
        nl_path_describe(work->lines, work->profile, spot->node);
}

static void end_line(teller *work)
{
    nl_string_add_char(work->lines, '\n');
    work->line_count++;
}

/* Of what it waits on, the likeliest to hold it up: one that nobody has matched, with a rank that does not wait. */
static const nl_pending *chief_operation(const teller *work, const nl_waiter *waiter, uint32_t *count)
{
    const nl_pending *chief = NULL;
    int best = 0;
    *count = 0;
    NL_EACH_IN (nl_pending, operation, work->profile->pending, waiter->pending) {
        int score = 1 + 4 * (operation->kind != NL_PENDING_OTHER) +
                    2 * !nl_is_matched(work->profile, waiter, operation) + !waits_long(work, operation->peer);
        *count += operation->is_awaited;
        if (operation->is_awaited && score > best) {
            best = score;
            chief = operation;
        }
    }
    return chief;
}

static uint32_t place_of(const teller *work, const nl_pending *operation)
{
    return work->hang.place_of[operation - work->profile->pending.items];
}

/* --- Deadlocks --- */

/* For a stuck waiter, another that it waits on. */
static uint32_t next_in_chain(const teller *work, uint32_t index, const nl_pending **operation)
{
    const nl_waiter *waiter = &work->profile->waiters.items[index];
    *operation = chief_operation(work, waiter, &(uint32_t){0});
    int32_t peer = (*operation)->peer;
    nl_range members = (*operation)->members;
    if ((*operation)->kind == NL_PENDING_COLLECTIVE)
        peer = work->hang.places.items[place_of(work, *operation)].absentee;
    else if (peer == NL_ANY)
        peer = members.first + (members.first == waiter->rank && members.count > 1 ? members.stride : 0);
    uint32_t next = nl_find_waiter(work->profile, peer);
    return next == NL_NONE ? index : next;
}

static void tell_circle(teller *work, uint32_t start)
{
    const nl_waiter *waiters = work->profile->waiters.items;
    uint32_t index = start, links = 0;
    bool has_threads = false;
    nl_string_format(work->lines, "rank %d", waiters[start].rank);
    do {
        const nl_pending *operation;
        uint32_t next = next_in_chain(work, index, &operation);
        if (++links <= MOST_LINKS) {
            add_call(work, links > 1 ? ", which waits" : " waits", waiters[index].rank);
            bool is_any = operation->kind == NL_PENDING_RECEIVE && operation->peer == NL_ANY;
            nl_string_format(work->lines, " for %srank %d", is_any ? "any rank, such as " : "", waiters[next].rank);
            add_envelope(work, operation);
        }
        has_threads |= waiters[index].has_threads;
        work->is_told[index] = true;
        index = next;
    } while (index != start);
    if (links > MOST_LINKS)
        nl_string_format(work->lines, ", and so on round a circle of %u ranks", links);
    nl_string_add(work->lines, has_threads ? ": a deadlock, unless another thread is yet to call MPI" : ": a deadlock");
    end_line(work);
}

/* Every chain of stuck waiters runs into a circle. */
static bool tell_deadlocks(teller *work)
{
    uint32_t count = work->profile->waiters.count, *walk_of = nl_zeroed(count, sizeof *walk_of);
    for (uint32_t first = 0; walk_of && first < count && work->line_count < MOST_DEADLOCKS; first++) {
        uint32_t index = first;
        for (const nl_pending *operation; work->hang.is_stuck[index] && !walk_of[index];) {
            walk_of[index] = first + 1;
            index = next_in_chain(work, index, &operation);
        }
        if (walk_of[index] == first + 1)
            tell_circle(work, index);
    }
    bool had_room = walk_of;
    free(walk_of);
    return had_room;
}

/* --- Other waits --- */

static void extend(nl_ranges *ranges, nl_span *set, int32_t rank)
{
    nl_ranks_extend(ranges, set, (nl_range){.first = rank, .count = 1, .stride = 1});
}

/* Members that wait elsewhere may have passed this collective already, so they are named only if all do. */
static void add_absentees(const teller *work, uint32_t place)
{
    nl_range members = work->hang.places.items[place].operation.members;
    nl_ranges ranges = {0};
    nl_span absent = {0};
    for (int takes_waiting = 0; members.stride && !absent.count && takes_waiting < 2; takes_waiting++)
        for (int32_t i = 0, rank = members.first; i < members.count; i++, rank += members.stride)
            if (!nl_has_arrived(&work->hang, rank, place) && (takes_waiting || !waits_long(work, rank)))
                extend(&ranges, &absent, rank);
    if (absent.count) {
        bool is_sure = work->hang.places.items[place].absentee >= 0 || !waits_long(work, ranges.items->first);
        nl_string_add(work->lines, is_sure ? " for " : ", perhaps for ");
        nl_ranks_describe(work->lines, nl_ranks_in(&ranges, absent));
        add_whereabouts(work, nl_ranks_in(&ranges, absent));
    } else if (members.stride) {
        nl_string_add(work->lines, ", to which all have come");
    }
    work->lines->failed |= ranges.failed;
    free(ranges.items);
}

static void tell_collective(teller *work, uint32_t first, const nl_pending *operation)
{
    const nl_profile *profile = work->profile;
    nl_ranges ranges = {0};
    nl_span set = {0};
    for (uint32_t i = first; i < profile->waiters.count; i++) {
        NL_EACH_IN (nl_pending, theirs, profile->pending, profile->waiters.items[i].pending) {
            if (!work->is_told[i] && theirs->is_awaited && place_of(work, theirs) == place_of(work, operation)) {
                work->is_told[i] = true;
                extend(&ranges, &set, profile->waiters.items[i].rank);
            }
        }
    }
    nl_ranks_describe(work->lines, nl_ranks_in(&ranges, set));
    add_call(work, nl_ranks_count(nl_ranks_in(&ranges, set)) == 1 ? " waits" : " wait",
             profile->waiters.items[first].rank);
    add_envelope(work, operation);
    add_absentees(work, place_of(work, operation));
    end_line(work);
    work->lines->failed |= ranges.failed;
    free(ranges.items);
}

static void tell_message(teller *work, uint32_t index, const nl_pending *operation, uint32_t count)
{
    const nl_waiter *waiter = &work->profile->waiters.items[index];
    nl_string_format(work->lines, "rank %d", waiter->rank);
    add_call(work, " waits", waiter->rank);
    if (operation->peer >= 0)
        nl_string_format(work->lines, " for rank %d", operation->peer);
    else
        nl_string_add(work->lines, operation->peer == NL_ANY ? " for any rank" : " for a rank of another job");
    add_envelope(work, operation);
    if (operation->peer >= 0)
        add_whereabouts(work, (nl_ranks){.ranges = &(nl_range){.first = operation->peer, .count = 1, .stride = 1},
                                         .range_count = 1});
    if (nl_is_matched(work->profile, waiter, operation))
        nl_string_add(work->lines, " and has begun its side of the transfer");
    if (count > 1)
        nl_string_format(work->lines, "; that is one of %u requests, some of which may be done", count);
    work->is_told[index] = true;
    end_line(work);
}

/* First those who wait on a rank that does not wait itself, since there the trouble starts. */
static void tell_waits(teller *work)
{
    uint32_t untold = 0;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0, count; i < work->profile->waiters.count; i++) {
            const nl_waiter *waiter = &work->profile->waiters.items[i];
            const nl_pending *operation =
                work->is_told[i] || waiter->age_ns < LONG_NS ? NULL : chief_operation(work, waiter, &count);
            if (!operation || operation->kind == NL_PENDING_OTHER || (!round && waits_long(work, operation->peer)))
                continue;
            if (work->line_count >= MOST_LINES)
                untold += round;
            else if (operation->kind == NL_PENDING_COLLECTIVE && operation->peer == NL_ANY)
                tell_collective(work, i, operation);
            else
                tell_message(work, i, operation, count);
        }
    }
    if (untold)
        nl_string_format(work->lines, "%u more %s\n", untold, untold == 1 ? "rank waits" : "ranks wait");
}

void nl_add_hang(nl_string *lines, const nl_profile *profile)
{
    if (!profile->waiters.count)
        return;
    teller work = {.lines = lines,
                   .profile = profile,
                   .spots = nl_positions_list(profile),
                   .is_told = nl_zeroed(profile->waiters.count, sizeof(bool))};
    bool done = nl_hang_make(&work.hang, profile) && work.is_told && !work.spots.failed && tell_deadlocks(&work);
    if (done)
        tell_waits(&work);
    lines->failed |= !done;
    nl_hang_free(&work.hang);
    free(work.spots.items);
    free(work.is_told);
}

#include "tables/waiters.h"

#include "tables/table.h"

static bool is_in_mpi(const nl_profile *profile, uint32_t node)
{
    return node != NL_NONE && nl_node_needs_other_ranks(profile, &profile->nodes.items[node]);
}

static bool is_sound(const nl_pending *pending)
{
    const nl_range *members = &pending->members;
    return pending->kind >= NL_PENDING_OTHER && pending->kind <= NL_PENDING_COLLECTIVE && pending->is_awaited <= 1 &&
           pending->peer >= NL_NOT_KNOWN && pending->peer < NL_MAX_RANKS && pending->tag >= NL_ANY &&
           members->first >= 0 && members->count >= 0 && members->count <= NL_MAX_RANKS && members->stride >= 0 &&
           members->first + (int64_t)NL_MAX(members->count - 1, 1) * members->stride < NL_MAX_RANKS;
}

/* NULL if that thread is in no MPI call. */
static const nl_thread_position *call_of(const nl_decoded *decoded, uint32_t thread)
{
    NL_EACH (const nl_thread_position, where, decoded->thread_positions.items, decoded->thread_positions.count)
        if (where->thread == thread && is_in_mpi(decoded->builder.profile, where->node))
            return where;
    return NULL;
}

static void look_at_threads(const nl_decoded *decoded, nl_waiter *waiter)
{
    waiter->is_blocked &= call_of(decoded, 0) != NULL;
    NL_EACH (const nl_thread_times, times, decoded->thread_times.items, decoded->thread_times.count)
        if (waiter->is_blocked && times->thread && is_in_mpi(decoded->builder.profile, times->node))
            waiter->is_blocked = call_of(decoded, times->thread) != NULL;
    bool has_age = false;
    NL_EACH (const nl_thread_position, where, decoded->thread_positions.items, decoded->thread_positions.count) {
        if (is_in_mpi(decoded->builder.profile, where->node) && (!has_age || where->age_ns < waiter->age_ns)) {
            waiter->age_ns = where->age_ns;
            has_age = true;
        }
    }
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    const nl_block *block = nl_decoded_next_block(decoded, NL_PENDING, &(uint32_t){0});
    if (!block || !decoded->options.is_recovered)
        return;
    const nl_recorded_pending *recorded = (const void *)(block + 1);
    nl_waiter waiter = {.rank = decoded->options.rank,
                        .is_blocked =
                            !nl_atomic_load(&recorded->left_out) && !nl_atomic_load(&recorded->has_lost_track),
                        .has_threads = recorded->has_threads,
                        .heard = decoded->recording->heard};
    NL_EACH (const nl_pending, slot, recorded->slots, NL_MAX_PENDING)
        if (is_sound(slot))
            NL_APPEND_TO(&waiter.pending, &profile->pending, *slot);
    look_at_threads(decoded, &waiter);
    if (waiter.pending.count)
        NL_APPEND(&profile->waiters, waiter);
}

static void copy_waiter(nl_profile *out, const nl_profile *from, const nl_waiter *waiter)
{
    nl_waiter copy = *waiter;
    copy.pending = (nl_span){0};
    NL_EACH_IN (nl_pending, pending, from->pending, waiter->pending)
        NL_APPEND_TO(&copy.pending, &out->pending, *pending);
    NL_APPEND(&out->waiters, copy);
}

static void merge(nl_profile *out, const nl_source *a, const nl_source *b)
{
    const nl_profile *sides[] = {a->profile, b->profile};
    for (int side = 0; side < 2; side++)
        NL_EACH (const nl_waiter, waiter, sides[side]->waiters.items, sides[side]->waiters.count)
            copy_waiter(out, sides[side], waiter);
    nl_sort(out->waiters.items, out->waiters.count, sizeof(nl_waiter), nl_compare_indices); /* by its rank */
}

static void cut(nl_profile *out, const nl_source *source, int32_t rank)
{
    NL_EACH (const nl_waiter, waiter, source->profile->waiters.items, source->profile->waiters.count)
        if (waiter->rank == rank)
            copy_waiter(out, source->profile, waiter);
}

static void move_pending(nl_pending *pending, const nl_numbering *plan)
{
    if (pending->peer >= 0 && nl_ranks_has(plan->covered, pending->peer))
        nl_move_rank(plan, &pending->peer);
    else if (pending->peer >= 0)
        pending->peer = NL_NOT_KNOWN;
    nl_range *members = &pending->members;
    nl_ranks all = {.ranges = members, .range_count = 1};
    bool is_shifted = plan->covered.range_count == 1 && plan->covered.ranges->stride == 1 && members->stride &&
                      nl_ranks_has(plan->covered, members->first) &&
                      nl_ranks_has(plan->covered, nl_ranks_at(all, (uint32_t)members->count - 1));
    if (is_shifted)
        nl_move_rank(plan, &members->first);
    else
        *members = (nl_range){.count = members->count};
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_waiter, waiter, profile->waiters.items, profile->waiters.count)
        nl_move_rank(plan, &waiter->rank);
    NL_EACH (nl_pending, pending, profile->pending.items, profile->pending.count)
        move_pending(pending, plan);
}

/* So that no number is negative, a peer and a tag are written with this added. */
enum { OFFSET = -NL_NOT_KNOWN };

static void write_xml(nl_xml *xml, const nl_profile *profile)
{
    NL_EACH (const nl_waiter, waiter, profile->waiters.items, profile->waiters.count) {
        nl_xml_start(xml, "pending");
        nl_xml_integer_attribute(xml, "rank", (uint32_t)waiter->rank);
        nl_xml_text_attribute(xml, "blocked", waiter->is_blocked ? "true" : "");
        nl_xml_text_attribute(xml, "threads", waiter->has_threads ? "true" : "");
        nl_xml_integer_attribute(xml, "heard", (uint64_t)waiter->heard);
        nl_xml_integer_attribute(xml, "age", waiter->age_ns);
        NL_EACH_IN (nl_pending, each, profile->pending, waiter->pending) {
            const int64_t figures[] = {
                each->kind,          each->is_awaited,    (int64_t)each->peer + OFFSET, (int64_t)each->tag + OFFSET,
                each->members.first, each->members.count, each->members.stride,         each->serial};
            nl_xml_next_group(xml);
            for (size_t i = 0; i < NL_COUNT(figures); i++)
                nl_xml_add_integer(xml, (uint64_t)figures[i]);
        }
        nl_xml_figures(xml, "values");
        nl_xml_end(xml);
    }
}

static nl_pending read_pending(nl_values *values)
{
    nl_pending pending = {.kind = (uint32_t)nl_values_integer(values, NL_PENDING_COLLECTIVE)};
    pending.is_awaited = (uint32_t)nl_values_integer(values, 1);
    pending.peer = (int32_t)nl_values_integer(values, INT32_MAX) - OFFSET;
    pending.tag = (int32_t)((int64_t)nl_values_integer(values, (uint32_t)INT32_MAX + OFFSET) - OFFSET);
    pending.members.first = (int32_t)nl_values_integer(values, INT32_MAX);
    pending.members.count = (int32_t)nl_values_integer(values, INT32_MAX);
    pending.members.stride = (int32_t)nl_values_integer(values, INT32_MAX);
    pending.serial = (uint32_t)nl_values_integer(values, UINT32_MAX);
    if (!is_sound(&pending))
        nl_values_refuse(values);
    return pending;
}

static bool read_waiter(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_waiter waiter = {.rank = (int32_t)nl_values_one(xml, "rank", NL_MAX_RANKS - 1)};
    waiter.is_blocked = *nl_values_text(xml, "blocked", 0) == 't';
    waiter.has_threads = *nl_values_text(xml, "threads", 0) == 't';
    waiter.heard = (int64_t)nl_values_one(xml, "heard", INT64_MAX);
    waiter.age_ns = (uint64_t)nl_values_one(xml, "age", UINT64_MAX);
    if (profile->waiters.count && profile->waiters.items[profile->waiters.count - 1].rank >= waiter.rank)
        return nl_input_refuse(xml->input, "the ranks of <pending> are out of order");
    nl_values values = nl_values_of(xml, "values");
    do {
        nl_pending pending = read_pending(&values);
        if (waiter.pending.count == NL_MAX_PENDING)
            nl_values_refuse(&values);
        NL_APPEND_TO(&waiter.pending, &profile->pending, pending);
    } while (nl_values_next_group(&values));
    NL_APPEND(&profile->waiters, waiter);
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "run", .name = "pending", .start = read_waiter}, {0}};

/* No `drop`, since any rank may be the one that holds up the rest. */
const nl_run_table nl_waiters_table = {
    .snapshot = snapshot, .merge = merge, .cut = cut, .renumber = renumber, .write = write_xml, .elements = elements};

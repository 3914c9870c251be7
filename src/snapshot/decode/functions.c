#include "snapshot/decode/functions.h"

#include <stdlib.h>

/* An entry of the table of samples. */
typedef struct {
    uint32_t parent, thread;
    uint32_t event; /* in the builder; NL_NONE if it was not used since the last reset */
    nl_placed at;
    nestlog_id id;
    nl_activity activity;
    bool is_outside_events;
    bool has_holder; /* at it or below it */
    uint64_t samples, ns, latest;
    uint64_t passed; /* its samples and those of the frames below it */
    uint32_t next;   /* of its thread, or 0 */
} frame;

/* One thread in one node of the builder. */
typedef struct {
    nl_thread_times times;
    uint64_t sampled_ns, no_core_ns; /* in this event; the first is all but the second */
    uint64_t self_ns;                /* before any of it moved */
    uint64_t extra_ns;               /* of samples outside events, at or below this node, which no event's time holds */
    bool is_used;
} account;

typedef struct {
    nl_decoded *decoded;
    NL_ARRAY(frame) frames;
    uint32_t thread_count;
    account *accounts;
    nl_indices used; /* the nodes whose accounts the thread at hand has */
    __typeof__(((nl_decoded *)0)->thread_times) thread_times;
} function_reader;

static bool is_function(const nl_decoded *decoded, uint32_t node)
{
    return nl_is_function(decoded->builder.profile, &decoded->builder.profile->nodes.items[node]);
}

static uint32_t parent_of(const nl_decoded *decoded, uint32_t node)
{
    return decoded->builder.profile->nodes.items[node].parent;
}

static bool read_anchor(function_reader *work, uint32_t flags, frame *anchor)
{
    const nl_decoded *decoded = work->decoded;
    uint32_t number = flags % NL_NO_HANDLER, index = nl_index_of_foreign_node((uint32_t)anchor->id);
    anchor->is_outside_events = flags & NL_OUTSIDE_EVENTS;
    anchor->thread = flags & NL_NO_HANDLER ? decoded->threads.count + number : number;
    uint32_t owner = anchor->is_outside_events ? nl_thread_of_foreign_node((uint32_t)anchor->id) : anchor->thread;
    if (owner >= decoded->threads.count || index >= decoded->threads.items[owner].count ||
        number >= (flags & NL_NO_HANDLER ? NL_MAX_SAMPLED_THREADS : decoded->threads.count))
        return false;
    nl_placed event = decoded->built_nodes.items[decoded->threads.items[owner].first + index];
    anchor->event = event.node;
    anchor->at = nl_placed_in_event(event, event.node);
    work->thread_count = NL_MAX(work->thread_count, anchor->thread + 1);
    return true;
}

/* Those from before the last reset have no samples, but may hold memory. */
static bool read_frames(function_reader *work)
{
    nl_decoded *decoded = work->decoded;
    NL_APPEND(&work->frames, ((frame){.event = NL_NONE, .at.node = NL_NONE}));
    for (nl_entries each = {.kind = NL_STACK_SAMPLES}; !work->frames.failed && nl_decoded_next_any(decoded, &each);) {
        const nl_sampled_frame *entry = each.entry;
        if (each.index == 1)
            continue;
        uint32_t high = (uint32_t)(entry->key >> 32);
        frame read = {.parent = high & NL_ANCHOR ? 0 : high, .id = (int32_t)entry->key};
        if (nl_decoded_entry_is_current(decoded, &each)) {
            read.samples = nl_atomic_load(&entry->samples) & UINT32_MAX;
            read.ns = nl_atomic_load(&entry->ns) % (UINT64_C(1) << 56); /* bounds what damage can do */
            read.latest = nl_atomic_load(&entry->latest);
        }
        if (read.parent >= work->frames.count || (high & NL_ANCHOR && !read_anchor(work, high, &read)))
            return nl_fail_damaged(decoded->error);
        NL_APPEND(&work->frames, read);
    }
    return !work->frames.failed || nl_fail_memory(decoded->error);
}

static void place_address(nl_frames *work, frame *own, const frame *parent, const char *address)
{
    nl_line_figures passed = {.samples = own->passed};
    bool is_in_event = parent->parent && parent->id == NL_IN_EVENTS_FUNCTION;
    own->at = (is_in_event ? nl_frames_place_in_event : nl_frames_place)(work, parent->at, address, passed);
}

/* That of the root if a damaged holder has none. */
static frame *frame_of(const function_reader *work, const nl_decoded_holder *holder)
{
    return &work->frames.items[holder->frame < work->frames.count ? holder->frame : 0];
}

static bool place_frames(function_reader *work)
{
    nl_decoded *decoded = work->decoded;
    frame *frames = work->frames.items;
    NL_EACH (const nl_decoded_holder, holder, decoded->holders.items, decoded->holders.count)
        frame_of(work, holder)->has_holder = true;
    for (uint32_t i = work->frames.count - 1; i > 0; i--) {
        frames[frames[i].parent].has_holder |= frames[i].has_holder;
        frames[i].passed += frames[i].samples;
        frames[frames[i].parent].passed += frames[i].passed;
    }
    NL_EACH (frame, own, frames + 1, work->frames.count - 1) {
        if (!own->parent)
            continue;
        const frame *parent = &frames[own->parent];
        own->thread = parent->thread;
        own->is_outside_events = parent->is_outside_events;
        own->event = parent->event;
        own->at = parent->at;
        if (own->id < 0 && own->id > -NL_ACTIVITIES)
            own->activity = (nl_activity)-own->id;
        if (own->activity || own->id == NL_IN_EVENTS_FUNCTION)
            continue;
        const char *address = nl_name_table_address(&decoded->name_table, own->id);
        if (!address)
            return nl_fail_damaged(decoded->error);
        if (!own->passed && !own->has_holder)
            own->event = own->at.node = NL_NONE;
        if (own->event != NL_NONE)
            place_address(&decoded->frames, own, parent, address);
        if (decoded->frames.lines.failed)
            return nl_fail_memory(decoded->error);
    }
    NL_EACH (nl_decoded_holder, holder, decoded->holders.items, decoded->holders.count)
        holder->node = frame_of(work, holder)->at.node == NL_NONE ? 0 : frame_of(work, holder)->at.node;
    return true;
}

/* The main thread is taken to be where it was last sampled, if that was in the event that is open. */
static void refine_position(const function_reader *work)
{
    const frame *last = NULL;
    NL_EACH (const frame, own, work->frames.items, work->frames.count)
        if (own->thread == 0 && own->ns && own->event != NL_NONE && (!last || own->latest > last->latest))
            last = own;
    if (last && last->event == work->decoded->innermost)
        work->decoded->innermost = last->at.node;
}

/* Gives each timeline sample the function and the activity that were sampled then. A stale one counts only in an event
 * that is mostly sampled, where it is stale because the thread has been in MPI. Call it after move_samples for the main
 * thread. */
static void refine_timeline_samples(const function_reader *work)
{
    NL_EACH (nl_timeline_sample, sample, work->decoded->timeline_samples.items, work->decoded->timeline_samples.count) {
        uint32_t index = sample->frame & ~NL_STALE;
        const frame *latest = &work->frames.items[index < work->frames.count ? index : 0];
        const account *event = &work->accounts[sample->node];
        bool holds = !(sample->frame & NL_STALE) || event->sampled_ns + event->no_core_ns > event->self_ns / 2;
        if (!holds || latest->thread != 0 || latest->event != sample->node)
            continue;
        sample->node = latest->at.node;
        if (sample->activity == NL_COMPUTE)
            sample->activity = latest->activity;
    }
}

/* Also that of every node above it. */
static account *use_account(function_reader *work, uint32_t node)
{
    for (uint32_t at = node; at != NL_NONE && !work->accounts[at].is_used; at = parent_of(work->decoded, at)) {
        work->accounts[at].is_used = true;
        NL_APPEND(&work->used, at);
    }
    return &work->accounts[node];
}

/* Samples are scaled down if they would exceed their event's self time. Time without a core is the least exact, and
 * gets what the others leave. */
static uint64_t share_of_event(const account *event, const frame *own)
{
    bool is_last = own->activity == NL_NO_CORE;
    uint64_t claimed_ns = is_last ? event->no_core_ns : event->sampled_ns;
    uint64_t room_ns = event->self_ns - (is_last ? NL_MIN(event->sampled_ns, event->self_ns) : 0);
    return claimed_ns > room_ns ? (uint64_t)((nl_u128)own->ns * room_ns / claimed_ns) : own->ns;
}

static void move_samples(function_reader *work, uint32_t first)
{
    const frame *frames = work->frames.items;
    for (const frame *own = &frames[first]; own != frames; own = &frames[own->next]) {
        account *event = use_account(work, own->event);
        if (!own->is_outside_events)
            *(own->activity == NL_NO_CORE ? &event->no_core_ns : &event->sampled_ns) += own->ns;
    }
    for (const frame *own = &frames[first]; own != frames; own = &frames[own->next]) {
        account *event = &work->accounts[own->event], *function = use_account(work, own->at.node);
        uint64_t ns = own->is_outside_events ? own->ns : share_of_event(event, own);
        if (own->is_outside_events)
            function->extra_ns += ns;
        else
            event->times.self_ns -= ns;
        function->times.self_ns += ns;
        if (own->at.own_line != NL_NONE)
            nl_line_figures_add(&work->decoded->frames.lines.items[own->at.own_line].of,
                                (nl_line_figures){.self_samples = own->samples, .self_ns = ns});
        nl_sampled_activity part = {.node = own->at.node, .activity = own->activity, .ns = ns};
        if (own->thread == 0 && own->activity != NL_COMPUTE &&
            nl_node_activity(work->decoded->builder.profile, own->at.node) == NL_COMPUTE)
            NL_APPEND(&work->decoded->sampled_activities, part);
    }
}

/* A node's parent comes before it in the builder. */
static void add_up(function_reader *work)
{
    nl_sort(work->used.items, work->used.count, sizeof *work->used.items, nl_compare_indices);
    for (uint32_t i = work->used.count; i--;) {
        uint32_t node = work->used.items[i];
        account *own = &work->accounts[node];
        uint64_t unheld_ns = is_function(work->decoded, node) ? own->times.self_ns : own->extra_ns;
        own->times.time_ns += unheld_ns;
        own->times.outside_mpi_ns += unheld_ns;
        if (!node)
            break;
        account *parent = &work->accounts[parent_of(work->decoded, node)];
        parent->extra_ns += own->extra_ns;
        if (is_function(work->decoded, parent_of(work->decoded, node))) {
            parent->times.time_ns += own->times.time_ns;
            parent->times.outside_mpi_ns += own->times.outside_mpi_ns;
        }
    }
}

static void close_accounts(function_reader *work, uint32_t thread)
{
    NL_EACH (const uint32_t, node, work->used.items, work->used.count) {
        account *own = &work->accounts[*node];
        own->times.node = *node;
        own->times.thread = thread;
        NL_APPEND(&work->thread_times, own->times);
        *own = (account){0};
    }
    work->used.count = 0;
}

/* Links the frames of each thread that have been sampled, and gives the first of each. NULL if out of memory. */
static uint32_t *link_by_thread(function_reader *work)
{
    uint32_t *first = nl_zeroed(work->thread_count, sizeof *first);
    for (uint32_t i = work->frames.count - 1; first && i > 0; i--) {
        frame *own = &work->frames.items[i];
        if (own->event == NL_NONE || !(own->passed || own->ns))
            continue;
        own->next = first[own->thread];
        first[own->thread] = i;
    }
    return first;
}

/* Each thread costs only as much as it has paths, so that many threads take linear time. */
static bool remake_thread_times(function_reader *work)
{
    nl_decoded *decoded = work->decoded;
    uint32_t *first_frames = link_by_thread(work), next = 0;
    work->accounts = nl_zeroed(decoded->builder.profile->nodes.count, sizeof(account));
    for (uint32_t thread = 0; first_frames && work->accounts && thread < work->thread_count; thread++) {
        for (const nl_thread_times *old;
             next < decoded->thread_times.count && (old = &decoded->thread_times.items[next])->thread == thread;
             next++) {
            account *own = use_account(work, old->node);
            own->times = *old;
            own->self_ns = old->self_ns;
        }
        move_samples(work, first_frames[thread]);
        if (thread == 0) {
            refine_timeline_samples(work);
            NL_EACH (const nl_decoded_holder, holder, decoded->holders.items, decoded->holders.count)
                use_account(work, holder->node); /* so that its amounts have rows */
        }
        add_up(work);
        close_accounts(work, thread);
    }
    bool has_failed = !first_frames || !work->accounts || work->used.failed || work->thread_times.failed ||
                      decoded->sampled_activities.failed;
    free(first_frames);
    free(decoded->thread_times.items);
    decoded->thread_times = work->thread_times;
    return !has_failed || nl_fail_memory(decoded->error);
}

static bool lift_amounts(nl_decoded *decoded)
{
    for (uint32_t i = 0, count = decoded->thread_amounts.count; i < count; i++) {
        nl_thread_amount lifted = decoded->thread_amounts.items[i];
        while (lifted.node && is_function(decoded, lifted.node = parent_of(decoded, lifted.node)))
            NL_APPEND(&decoded->thread_amounts, lifted);
    }
    nl_decoded_sort_amounts(decoded);
    return !decoded->thread_amounts.failed || nl_fail_memory(decoded->error);
}

bool nl_decode_functions(nl_decoded *decoded)
{
    if (!decoded->built_nodes.count || (!decoded->name_table.has_addresses && !decoded->holders.count))
        return true;
    function_reader work = {.decoded = decoded, .thread_count = decoded->threads.count};
    bool done = read_frames(&work) && place_frames(&work) && remake_thread_times(&work) && lift_amounts(decoded);
    if (done)
        refine_position(&work);
    free(work.frames.items);
    free(work.accounts);
    free(work.used.items);
    return done;
}

#include "snapshot/decode/functions.h"

#include <stdlib.h>

/* An entry of the table of samples. */
typedef struct {
    uint32_t parent, thread;
    uint32_t event, node; /* in the builder; NL_NONE if it was not used since the last reset */
    nestlog_id id;
    bool is_outside_events;
    uint64_t samples, ns, latest;
} frame;

/* One thread in one node of the builder. */
typedef struct {
    nl_thread_times times;
    uint64_t sampled_ns; /* in this event */
    uint64_t self_ns;    /* before any of it moved */
    uint64_t extra_ns;   /* of samples outside events, at or below this node, which no event's time holds */
    bool is_used;
} account;

typedef struct {
    nl_decoded *decoded;
    NL_ARRAY(frame) frames;
    uint32_t thread_count;
    account *accounts;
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
    uint32_t number = flags % NL_NO_HANDLER, index = (uint32_t)anchor->id;
    anchor->is_outside_events = flags & NL_OUTSIDE_EVENTS;
    anchor->thread = flags & NL_NO_HANDLER ? decoded->threads.count + number : number;
    uint32_t owner = anchor->is_outside_events ? 0 : anchor->thread;
    if (owner >= decoded->threads.count || index >= decoded->threads.items[owner].count ||
        number >= (flags & NL_NO_HANDLER ? NL_MAX_SAMPLED_THREADS : decoded->threads.count))
        return false;
    anchor->event = anchor->node = decoded->built_nodes.items[decoded->threads.items[owner].first + index];
    work->thread_count = NL_MAX(work->thread_count, anchor->thread + 1);
    return true;
}

static bool read_frames(function_reader *work)
{
    nl_decoded *decoded = work->decoded;
    NL_APPEND(&work->frames, ((frame){.event = NL_NONE, .node = NL_NONE}));
    for (nl_entries each = {.kind = NL_STACK_SAMPLES}; !work->frames.failed && nl_decoded_next(decoded, &each);) {
        const nl_sampled_frame *entry = each.entry;
        uint32_t high = (uint32_t)(entry->key >> 32);
        frame read = {.parent = high & NL_ANCHOR ? 0 : high,
                      .id = (int32_t)entry->key,
                      .samples = nl_atomic_load(&entry->samples) & UINT32_MAX,
                      .ns = nl_atomic_load(&entry->ns) % (UINT64_C(1) << 56), /* bounds what damage can do */
                      .latest = nl_atomic_load(&entry->latest)};
        if (each.index != work->frames.count + 1) /* a reset is passing through the blocks */
            break;
        if (read.parent >= work->frames.count || (high & NL_ANCHOR && !read_anchor(work, high, &read)))
            return nl_fail_damaged(decoded->error);
        NL_APPEND(&work->frames, read);
    }
    return !work->frames.failed || nl_fail_memory(decoded->error);
}

static bool place_frames(function_reader *work)
{
    nl_decoded *decoded = work->decoded;
    frame *frames = work->frames.items;
    for (uint32_t i = work->frames.count - 1; i > 0; i--)
        frames[frames[i].parent].samples += frames[i].samples;
    NL_EACH (frame, own, frames + 1, work->frames.count - 1) {
        if (!own->parent)
            continue;
        const frame *parent = &frames[own->parent];
        const char *address = nl_name_table_address(&decoded->name_table, own->id);
        if (!address)
            return nl_fail_damaged(decoded->error);
        own->thread = parent->thread;
        own->is_outside_events = parent->is_outside_events;
        own->event = own->node = own->samples ? parent->event : NL_NONE;
        if (own->event != NL_NONE)
            own->node =
                nl_frames_place(&decoded->frames, parent->node, address, (nl_line_count){.samples = own->samples});
        if (decoded->frames.lines.failed)
            return nl_fail_memory(decoded->error);
    }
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
        work->decoded->innermost = last->node;
}

/* Gives each timeline sample the function of the stack sample before it. A stale one counts only in an event that is
 * mostly on the CPU, where it is stale because the thread has been in MPI. Call it after move_samples for the main
 * thread. */
static void refine_timeline_samples(const function_reader *work)
{
    NL_EACH (nl_timeline_sample, sample, work->decoded->timeline_samples.items, work->decoded->timeline_samples.count) {
        uint32_t index = sample->frame & ~NL_STALE;
        const frame *latest = &work->frames.items[index < work->frames.count ? index : 0];
        const account *event = &work->accounts[sample->node];
        bool holds = !(sample->frame & NL_STALE) || event->sampled_ns > event->self_ns / 2;
        if (holds && latest->thread == 0 && latest->event == sample->node)
            sample->node = latest->node;
    }
}

static void move_samples(function_reader *work, uint32_t thread)
{
    account *accounts = work->accounts;
    NL_EACH (const frame, own, work->frames.items, work->frames.count)
        if (own->thread == thread && own->event != NL_NONE && !own->is_outside_events)
            accounts[own->event].sampled_ns += own->ns;
    NL_EACH (const frame, own, work->frames.items, work->frames.count) {
        if (own->thread != thread || own->event == NL_NONE || !own->samples)
            continue;
        account *event = &accounts[own->event], *function = &accounts[own->node];
        uint64_t ns = own->ns;
        if (own->is_outside_events) {
            function->extra_ns += ns;
        } else {
            ns = event->sampled_ns > event->self_ns ? (uint64_t)((nl_u128)ns * event->self_ns / event->sampled_ns) : ns;
            event->times.self_ns -= ns;
        }
        function->times.self_ns += ns;
        function->is_used = true;
    }
}

/* A node's parent comes before it in the builder. */
static void add_up(function_reader *work)
{
    for (uint32_t node = work->decoded->builder.profile->nodes.count; node--;) {
        account *own = &work->accounts[node];
        if (!own->is_used)
            continue;
        uint64_t unheld_ns = is_function(work->decoded, node) ? own->times.self_ns : own->extra_ns;
        own->times.time_ns += unheld_ns;
        own->times.outside_mpi_ns += unheld_ns;
        if (!node)
            break;
        account *parent = &work->accounts[parent_of(work->decoded, node)];
        parent->is_used = true;
        parent->extra_ns += own->extra_ns;
        if (is_function(work->decoded, parent_of(work->decoded, node))) {
            parent->times.time_ns += own->times.time_ns;
            parent->times.outside_mpi_ns += own->times.outside_mpi_ns;
        }
    }
}

static bool remake_thread_times(function_reader *work)
{
    nl_decoded *decoded = work->decoded;
    uint32_t node_count = decoded->builder.profile->nodes.count, next = 0;
    if (!(work->accounts = nl_zeroed(node_count, sizeof(account))))
        return nl_fail_memory(decoded->error);
    for (uint32_t thread = 0; thread < work->thread_count; thread++) {
        for (const nl_thread_times *old;
             next < decoded->thread_times.count && (old = &decoded->thread_times.items[next])->thread == thread; next++)
            work->accounts[old->node] = (account){.times = *old, .self_ns = old->self_ns, .is_used = true};
        move_samples(work, thread);
        if (thread == 0)
            refine_timeline_samples(work);
        add_up(work);
        for (uint32_t node = 0; node < node_count; node++) {
            account *own = &work->accounts[node];
            if (!own->is_used)
                continue;
            own->times.node = node;
            own->times.thread = thread;
            NL_APPEND(&work->thread_times, own->times);
            *own = (account){0};
        }
    }
    free(decoded->thread_times.items);
    decoded->thread_times = work->thread_times;
    return !decoded->thread_times.failed || nl_fail_memory(decoded->error);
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
    if (!decoded->name_table.has_addresses)
        return true;
    function_reader work = {.decoded = decoded, .thread_count = decoded->threads.count};
    bool done = read_frames(&work) && place_frames(&work) && remake_thread_times(&work) && lift_amounts(decoded);
    if (done)
        refine_position(&work);
    free(work.frames.items);
    free(work.accounts);
    return done;
}

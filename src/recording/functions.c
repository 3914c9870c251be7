#include "recording/functions.h"

#include <stdlib.h>

/* An entry of the table of samples. */
typedef struct {
    uint32_t parent, thread;
    uint32_t event, node; /* in the draft; NL_NONE if it was not used since the last reset */
    nestlog_id id;
    bool is_outside_events;
    uint64_t samples, ns, latest;
} frame;

/* One thread in one node of the draft. */
typedef struct {
    nl_tally tally;
    uint64_t sampled_ns; /* in this event */
    uint64_t self_ns;    /* before any of it moved */
    uint64_t extra_ns;   /* of samples outside events, at or below this node, which no event's time holds */
    bool is_used;
} account;

typedef struct {
    nl_reading *reading;
    NL_ARRAY(frame) frames;
    uint32_t thread_count;
    account *accounts;
    __typeof__(((nl_reading *)0)->tallies) tallies;
} function_reader;

static bool is_function(const nl_reading *reading, uint32_t node)
{
    return nl_is_function(reading->draft.profile, &reading->draft.profile->nodes.items[node]);
}

static uint32_t parent_of(const nl_reading *reading, uint32_t node)
{
    return reading->draft.profile->nodes.items[node].parent;
}

static bool read_anchor(function_reader *work, uint32_t flags, frame *anchor)
{
    const nl_reading *reading = work->reading;
    uint32_t number = flags % NL_NO_HANDLER, index = (uint32_t)anchor->id;
    anchor->is_outside_events = flags & NL_OUTSIDE_EVENTS;
    anchor->thread = flags & NL_NO_HANDLER ? reading->threads.count + number : number;
    uint32_t owner = anchor->is_outside_events ? 0 : anchor->thread;
    if (owner >= reading->threads.count || index >= reading->threads.items[owner].count ||
        number >= (flags & NL_NO_HANDLER ? NL_MAX_SAMPLED_THREADS : reading->threads.count))
        return false;
    anchor->event = anchor->node = reading->draft_nodes.items[reading->threads.items[owner].first + index];
    work->thread_count = NL_MAX(work->thread_count, anchor->thread + 1);
    return true;
}

static bool read_frames(function_reader *work)
{
    nl_reading *reading = work->reading;
    NL_APPEND(&work->frames, ((frame){.event = NL_NONE, .node = NL_NONE}));
    for (nl_entries each = {.kind = NL_SAMPLES}; !work->frames.failed && nl_reading_next(reading, &each);) {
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
            return nl_fail_damaged(reading->error);
        NL_APPEND(&work->frames, read);
    }
    return !work->frames.failed || nl_fail_memory(reading->error);
}

static bool place_frames(function_reader *work)
{
    nl_reading *reading = work->reading;
    frame *frames = work->frames.items;
    for (uint32_t i = work->frames.count - 1; i > 0; i--)
        frames[frames[i].parent].samples += frames[i].samples;
    NL_EACH (frame, own, frames + 1, work->frames.count - 1) {
        if (!own->parent)
            continue;
        const frame *parent = &frames[own->parent];
        const char *address = nl_glossary_address(&reading->glossary, own->id);
        if (!address)
            return nl_fail_damaged(reading->error);
        own->thread = parent->thread;
        own->is_outside_events = parent->is_outside_events;
        own->event = own->node = own->samples ? parent->event : NL_NONE;
        if (own->event != NL_NONE)
            own->node =
                nl_frames_place(&reading->frames, parent->node, address, (nl_line_count){.samples = own->samples});
        if (reading->frames.lines.failed)
            return nl_fail_memory(reading->error);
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
    if (last && last->event == work->reading->innermost)
        work->reading->innermost = last->node;
}

/* Likewise at each moment. A stale sample counts only in an event that is mostly awake, where it is stale because the
 * thread has been in MPI. Samples have been moved for the main thread. */
static void refine_glimpses(const function_reader *work)
{
    NL_EACH (nl_glimpse, glimpse, work->reading->glimpses.items, work->reading->glimpses.count) {
        uint32_t index = glimpse->frame & ~NL_STALE;
        const frame *latest = &work->frames.items[index < work->frames.count ? index : 0];
        const account *event = &work->accounts[glimpse->node];
        bool holds = !(glimpse->frame & NL_STALE) || event->sampled_ns > event->self_ns / 2;
        if (holds && latest->thread == 0 && latest->event == glimpse->node)
            glimpse->node = latest->node;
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
            event->tally.self_ns -= ns;
        }
        function->tally.self_ns += ns;
        function->is_used = true;
    }
}

/* A node's parent comes before it in the draft. */
static void add_up(function_reader *work)
{
    for (uint32_t node = work->reading->draft.profile->nodes.count; node--;) {
        account *own = &work->accounts[node];
        if (!own->is_used)
            continue;
        uint64_t unheld_ns = is_function(work->reading, node) ? own->tally.self_ns : own->extra_ns;
        own->tally.time_ns += unheld_ns;
        own->tally.outside_mpi_ns += unheld_ns;
        if (!node)
            break;
        account *parent = &work->accounts[parent_of(work->reading, node)];
        parent->is_used = true;
        parent->extra_ns += own->extra_ns;
        if (is_function(work->reading, parent_of(work->reading, node))) {
            parent->tally.time_ns += own->tally.time_ns;
            parent->tally.outside_mpi_ns += own->tally.outside_mpi_ns;
        }
    }
}

static bool remake_tallies(function_reader *work)
{
    nl_reading *reading = work->reading;
    uint32_t node_count = reading->draft.profile->nodes.count, next = 0;
    if (!(work->accounts = nl_zeroed(node_count, sizeof(account))))
        return nl_fail_memory(reading->error);
    for (uint32_t thread = 0; thread < work->thread_count; thread++) {
        for (const nl_tally *old;
             next < reading->tallies.count && (old = &reading->tallies.items[next])->thread == thread; next++)
            work->accounts[old->node] = (account){.tally = *old, .self_ns = old->self_ns, .is_used = true};
        move_samples(work, thread);
        if (thread == 0)
            refine_glimpses(work);
        add_up(work);
        for (uint32_t node = 0; node < node_count; node++) {
            account *own = &work->accounts[node];
            if (!own->is_used)
                continue;
            own->tally.node = node;
            own->tally.thread = thread;
            NL_APPEND(&work->tallies, own->tally);
            *own = (account){0};
        }
    }
    free(reading->tallies.items);
    reading->tallies = work->tallies;
    return !reading->tallies.failed || nl_fail_memory(reading->error);
}

static bool lift_holdings(nl_reading *reading)
{
    for (uint32_t i = 0, count = reading->holdings.count; i < count; i++) {
        nl_holding lifted = reading->holdings.items[i];
        while (lifted.node && is_function(reading, lifted.node = parent_of(reading, lifted.node)))
            NL_APPEND(&reading->holdings, lifted);
    }
    nl_reading_tidy_holdings(reading);
    return !reading->holdings.failed || nl_fail_memory(reading->error);
}

bool nl_functions_read(nl_reading *reading)
{
    if (!reading->glossary.has_addresses)
        return true;
    function_reader work = {.reading = reading, .thread_count = reading->threads.count};
    bool done = read_frames(&work) && place_frames(&work) && remake_tallies(&work) && lift_holdings(reading);
    if (done)
        refine_position(&work);
    free(work.frames.items);
    free(work.accounts);
    return done;
}

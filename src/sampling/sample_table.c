#include "sampling/sample_table.h"

#include <assert.h>

#include "rawdata/address.h"
#include "recorder/callers/address_ids.h"
#include "recorder/pair_map.h"
#include "recorder/registry.h"
#include "recorder/timeline.h"
#include "sampling/unwind/libraries.h"

static nl_pair_map table;
static uint32_t generation;
static uint64_t samples_so_far;

static void catch_up(void)
{
    if (!table.slots)
        nl_pair_map_init(&table);
    if (generation == nl_process.shared.generation)
        return;
    generation = nl_process.shared.generation;
    nl_pair_map_reset(&table, NL_STACK_SAMPLES, generation, 0);
}

bool nl_sample_table_is_full(void)
{
    return table.count > nl_block_types[NL_STACK_SAMPLES].most_entries;
}

/* Leaves `found` as it is if there is no room. */
static bool find_or_add(uint64_t key, nl_found *found)
{
    nl_found next = nl_pair_map_find(&table, NL_STACK_SAMPLES, key);
    if (!next.entry &&
        nl_pair_map_add(&table, NL_STACK_SAMPLES, 0, generation, &(nl_sampled_frame){.key = key}, &next) != NESTLOG_OK)
        return false;
    *found = next;
    return true;
}

/* An address that has no id is passed over. */
static bool descend(nl_found *frame, nestlog_id id)
{
    return !id || find_or_add(nl_pair(frame->index, id), frame);
}

static bool descend_to_line_of_event(nl_found *frame, nestlog_id id)
{
    return !id || (descend(frame, NL_IN_EVENTS_FUNCTION) && descend(frame, id));
}

/* How many of the innermost frames are nestlog's own cost. That includes all that the library calls. An adapter also
 * passes the program's calls on, so it counts only if it has called nothing but the C library. */
static uint32_t count_own_frames(const nl_stack_sample *sample)
{
    uint32_t own = 0;
    bool is_passed_on = false;
    for (uint32_t i = 0; i < sample->frame_count; i++) {
        nl_library_role role = nl_role_at(sample->frames[i]);
        is_passed_on |= role == NL_PROGRAMS_CODE || role == NL_MPI_LIBRARY || role == NL_OPENMP_RUNTIME;
        if (role == NL_OUR_LIBRARY || (role == NL_OUR_ADAPTER && !is_passed_on))
            own = i + 1;
    }
    while (own && own < sample->frame_count && nl_role_at(sample->frames[own]) == NL_MPI_LIBRARY)
        own++; /* it has called us back */
    return own;
}

/* How many of the innermost frames are those of an OpenMP runtime, with what that has called in the C library. A thread
 * is there to wait for others, unless it was asking for the time. */
static uint32_t count_openmp_frames(const nl_stack_sample *sample, bool *is_waiting)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < sample->frame_count; i++) {
        nl_library_role role = nl_role_at(sample->frames[i]);
        if (role != NL_OPENMP_RUNTIME && role != NL_C_LIBRARY && role != NL_OUR_HOOK)
            break;
        count = role == NL_OPENMP_RUNTIME ? i + 1 : count;
    }
    const nl_library *innermost = count ? nl_library_of(sample->frames[0]) : NULL;
    *is_waiting = innermost && !innermost->is_vdso;
    return count;
}

uint32_t nl_sample_table_find(const nl_stack_sample *sample)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    catch_up();
    nl_found frame;
    if (sample->generation != generation || !find_or_add(sample->anchor, &frame))
        return 0;
    bool goes_on = sample->is_whole || descend(&frame, nl_address_id(NL_MISSING_FRAMES)), is_waiting = false;
    if (goes_on && sample->event_code && nl_role_at(sample->event_code) == NL_PROGRAMS_CODE)
        goes_on = descend_to_line_of_event(&frame, nl_address_id(sample->event_code));
    uint32_t own = count_own_frames(sample), hidden = own ? own : count_openmp_frames(sample, &is_waiting);
    for (uint32_t i = sample->frame_count; goes_on && i-- > hidden;)
        if (!nl_is_left_out_of_stacks(nl_role_at(sample->frames[i])))
            goes_on = descend(&frame, nl_address_id(sample->frames[i]));
    if (goes_on && hidden)
        goes_on = descend(&frame, nl_register_address(own ? NL_OWN_COST : NL_IN_OPENMP));
    if (goes_on && !own)
        descend(&frame, -(nestlog_id)(is_waiting ? NL_THREAD_WAIT : sample->activity));
    return frame.index;
}

static nl_sampled_frame *entry_at(uint32_t frame)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    catch_up();
    return nl_pair_map_at(&table, NL_STACK_SAMPLES, frame);
}

void nl_sample_table_count(uint32_t frame, uint64_t samples, uint64_t ns)
{
    nl_sampled_frame *entry = entry_at(frame);
    nl_increase(&entry->samples, samples || nl_atomic_load(&entry->samples) ? samples : 1);
    nl_increase(&entry->ns, ns);
    nl_atomic_store(&entry->latest, ++samples_so_far);
}

static void count_no_core(uint32_t frame, uint64_t ns)
{
    uint64_t key = entry_at(frame)->key;
    bool has_activity = !(key >> 32 & NL_ANCHOR) && (int32_t)key < 0;
    nl_found found = {.index = frame, .entry = entry_at(frame)};
    if (has_activity || descend(&found, -NL_NO_CORE))
        nl_increase(&((nl_sampled_frame *)found.entry)->ns, ns);
}

void nl_sample_table_add(const nl_stack_sample *sample, double no_core_share)
{
    uint32_t frame = nl_sample_table_find(sample);
    if (!frame)
        return;
    nl_sample_table_count(frame, 1, sample->ns);
    if (no_core_share > 0)
        count_no_core(frame, (uint64_t)(no_core_share * (double)sample->ns));
    if (sample->at_ns)
        nl_timeline_record_frame(frame, sample->at_ns, sample->ns);
}

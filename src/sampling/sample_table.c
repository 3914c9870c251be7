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

/* How many of the innermost frames are nestlog's own cost. That includes all that the library calls. An adapter also
 * passes the program's calls on, so it counts only if it has called nothing but the C library. */
static uint32_t count_own_frames(const nl_stack_sample *sample)
{
    uint32_t own = 0;
    bool is_passed_on = false;
    for (uint32_t i = 0; i < sample->frame_count; i++) {
        nl_library_role role = nl_role_at(sample->frames[i]);
        is_passed_on |= role == NL_PROGRAMS_CODE || role == NL_MPI_LIBRARY;
        if (role == NL_OUR_LIBRARY || (role == NL_OUR_ADAPTER && !is_passed_on))
            own = i + 1;
    }
    return own;
}

void nl_sample_table_add(const nl_stack_sample *sample)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    catch_up();
    nl_found frame;
    if (sample->generation != generation || !find_or_add(sample->anchor, &frame))
        return;
    bool goes_on = sample->is_whole || descend(&frame, nl_register_address(NL_NOT_UNWOUND));
    uint32_t own = count_own_frames(sample);
    for (uint32_t i = sample->frame_count; goes_on && i-- > own;)
        if (nl_role_at(sample->frames[i]) != NL_OUR_ADAPTER)
            goes_on = descend(&frame, nl_address_id(sample->frames[i]));
    if (goes_on && own)
        descend(&frame, nl_register_address(NL_OWN_COST));
    nl_sampled_frame *entry = frame.entry;
    nl_increase(&entry->samples, 1);
    nl_increase(&entry->ns, sample->ns);
    nl_atomic_store(&entry->latest, ++samples_so_far);
    if (sample->at_ns)
        nl_timeline_record_frame(frame.index, sample->at_ns, sample->ns);
}

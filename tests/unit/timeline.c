/* The samples, their alignment between ranks, and their merging. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

#include "rawdata/series.h"
#include "recorder/capture.h"
#include "recorder/thread.h"
#include "recorder/timeline.h"
#include "reduce/align_clocks.h"
#include "sampling/sample_table.h"
#include "tables/occupancy.h"
#include "tables/timeline.h"
#include "transform/merge.h"
#include "transform/regroup.h"

static const uint64_t ms = 1000000, second = 1000000000;
static uint64_t system_ns;

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chooses this name */
uint64_t __wrap_nl_system_ns(void)
{
    return system_ns;
}

TEST(each_sample_lies_in_its_interval_and_is_one_of_the_level_below)
{
    for (uint32_t level = 1; level <= 20; level++) {
        for (uint64_t number = 0; number < 200; number++) {
            uint64_t ns = nl_sample_time_ns(level, number);
            assert_int_equal(ns / nl_interval_ns(level), number);
            assert_int_equal(
                nl_sample_time_is_kept(level - 1, 2 * number) + nl_sample_time_is_kept(level - 1, 2 * number + 1), 1);
            assert_int_equal(
                ns, nl_sample_time_ns(level - 1, 2 * number + nl_sample_time_is_kept(level - 1, 2 * number + 1)));
        }
    }
}

TEST(a_program_with_the_period_of_the_interval_cannot_hide)
{
    for (uint32_t level = 0; level <= 20; level++) {
        int in_first_quarter = 0;
        for (uint64_t number = 0; number < 2048; number++)
            in_first_quarter += nl_sample_time_ns(level, number) % nl_interval_ns(level) < nl_interval_ns(level) / 4;
        assert_in_range(in_first_quarter, 450, 574); /* 512, give or take three deviations */
    }
}

TEST(a_series_holds_what_was_open_at_each_sample_however_it_was_thinned)
{
    enum { CHANGES = 400 };
    static nl_series series;
    for (uint64_t seed = 1; seed <= 40;) {
        uint64_t random = seed++, ends[CHANGES], start = random_below(&random, 1 << 30) * 1000ull, now = start;
        nl_series_start(&series, start);
        for (uint32_t i = 0; i < CHANGES; i++)
            nl_series_extend(&series, i, ends[i] = now += ms + (1ull << random_below(&random, (uint32_t)seed)));
        nl_sample_window window = nl_series_window(&series);
        assert_in_range(window.count, 1024, 2048);
        assert_int_equal(window.first, nl_sample_times_before(window.level, start));
        for (uint32_t i = 0, open = 0; i < window.count; i++) {
            while (ends[open] <= nl_sample_time_ns(window.level, window.first + i))
                open++;
            assert_int_equal(nl_series_at(&series, i), open);
        }
    }
}

/* --- Alignment --- */

/* The first rank, seen from the second: its clock is `ahead_ns` ahead, and most messages are held up on one way. */
static struct {
    uint64_t ahead_ns, instant_ns, host, answered_ns;
    int questions;
} first_rank;

static uint64_t read_system_clock(void)
{
    return system_ns;
}

static int send_to_first(nl_comm_handle comm, void *bytes, int size, int peer)
{
    (void)comm, (void)size, (void)peer;
    first_rank.questions += *(bool *)bytes;
    system_ns += first_rank.questions == 5 ? 1000 : 900000;
    first_rank.answered_ns = system_ns + first_rank.ahead_ns;
    return 0;
}

static int receive_from_first(nl_comm_handle comm, void *bytes, int size, int peer)
{
    (void)comm, (void)peer;
    system_ns += 1200;
    memcpy(bytes, (uint64_t[]){first_rank.answered_ns, first_rank.instant_ns, first_rank.host}, (size_t)size);
    return 0;
}

static uint64_t align_with(uint64_t ahead_ns, uint64_t host)
{
    static const nl_mpi_ops ops = {.send = send_to_first, .receive = receive_from_first};
    system_ns = 1000 * second;
    first_rank = (__typeof__(first_rank)){.ahead_ns = ahead_ns, .instant_ns = 999 * second + ahead_ns, .host = host};
    return nl_align_clocks(&(nl_comm){.ops = &ops, .rank = 1, .size = 2}, read_system_clock, 7, &(nl_error){0});
}

TEST(an_offset_clock_is_aligned_by_the_quickest_answer)
{
    assert_int_equal(align_with(86400 * second, 8), 999 * second + 100); /* half of what the two ways differ by */
    assert_int_equal(align_with(-900 * second, 8), 999 * second + 100);
    assert_int_equal(align_with(5 * second, 7), 999 * second + 100); /* one host name, and two clocks */
}

TEST(ranks_that_share_a_clock_agree_exactly_after_one_question)
{
    assert_int_equal(align_with(0, 7), 999 * second);
    assert_int_equal(first_rank.questions, 1);
}

/* A counter of 3 GHz whose rate rises by 100 parts in a million after an hour. Left to itself, it is 0.7 s off at the
 * end. */
static uint64_t drifting_ticks(uint64_t ns)
{
    return 3 * ns + 3 * nl_ticks_between(3600 * second, ns) / 10000;
}

TEST(a_counter_that_drifts_is_steered_by_the_systems_clock)
{
    static nl_recorded_timeline recorded;
    nl_handler *handler = calloc(1, sizeof *handler);
    handler->shared.timeline.recorded = &recorded;
    nl_series_start(&recorded.nodes, 0);
    for (uint32_t call = 0; call < 1080000; call++) { /* of 10 ms each, for three hours */
        system_ns = (call + 1) * (10 * ms);
        if (drifting_ticks(system_ns) >= handler->next_sample_ticks)
            nl_timeline_record(handler, &(nl_level){.index = call}, drifting_ticks(system_ns));
    }
    nl_sample_window window = nl_series_window(&recorded.nodes);
    assert_in_range(window.count, 1024, 2048);
    for (uint32_t i = 0; i < window.count; i++)
        assert_int_equal(nl_series_at(&recorded.nodes, i), nl_sample_time_ns(window.level, i) / (10 * ms));
    free(handler);
}

/* --- Functions --- */

static void kernel(void)
{
    system_ns++;
}

static uint32_t samples_in(const nl_profile *source, uint32_t index)
{
    return source->nodes.items[index].occupancies.count;
}

TEST(the_latest_sample_gives_the_function_until_it_is_stale_or_its_event_ends)
{
    nl_capture_timeline(0, 0, "");
    begin_at(0, "solve");
    for (uint64_t at_ns = 10 * ms; at_ns <= 70 * ms; at_ns += 60 * ms) {
        sample_when(at_ns, 5 * ms, (code *const[]){kernel, NULL});
        at(at_ns);
    }
    end_at(75 * ms, "solve");
    sample_when(100 * ms, ms, NULL);
    at(100 * ms);
    nl_profile *own = nl_capture_from(nl_capture_now(), (nl_snapshot_options){.keeps_rows = true}, &(nl_error){0});
    uint32_t solve = (uint32_t)nestlog_profile_find(own, "solve");
    uint64_t in_kernel = nl_sample_times_before(0, 30 * ms) - nl_sample_times_before(0, 10 * ms) +
                         nl_sample_times_before(0, 75 * ms) - nl_sample_times_before(0, 70 * ms);
    assert_int_equal(samples_in(own, solve + 1), in_kernel);
    assert_int_equal(samples_in(own, solve), nl_sample_times_before(0, 75 * ms) - in_kernel);
    nl_replace_profile(&own, nl_without_functions(own), &(nl_error){0});
    assert_int_equal(samples_in(own, 1), nl_sample_times_before(0, 75 * ms));
    nestlog_profile_free(own);
}

TEST(in_an_event_that_is_mostly_awake_a_stale_sample_still_counts)
{
    nl_capture_timeline(0, 0, "");
    begin_at(0, "solve");
    sample_when(10 * ms, ms, (code *const[]){kernel, NULL});
    sample_when(90 * ms, 80 * ms, (code *const[]){kernel, NULL});
    at(90 * ms);
    nl_profile *own = nl_capture_from(nl_capture_now(), (nl_snapshot_options){.keeps_rows = true}, &(nl_error){0});
    assert_int_equal(samples_in(own, 1), nl_sample_times_before(0, 10 * ms));
    nestlog_profile_free(own);
}

TEST(a_wait_has_its_own_stretch_and_samples_after_the_snapshot_spoil_nothing)
{
    nl_capture_timeline(0, 0, "");
    begin_at(0, "solve");
    sample_when(ms, 50 * ms, (code *const[]){kernel, NULL});
    nl_stack_sample asleep = {.anchor = nl_pair(NL_ANCHOR, (int32_t)nestlog_here()),
                              .generation = nl_process.shared.generation,
                              .activity = NL_BLOCKED,
                              .is_whole = true};
    nl_lock();
    uint32_t frame = nl_sample_table_find(&asleep);
    nl_sample_table_count(frame, 1, 20 * ms);
    nl_timeline_record_wait(frame, 30 * ms, 50 * ms);
    nl_unlock();
    at(100 * ms);
    nl_recording recording = nl_capture_now();
    sample_when(200 * ms, ms, (code *const[]){kernel, NULL}); /* which takes the next level */
    nl_profile *own = nl_capture_from(recording, (nl_snapshot_options){.keeps_rows = true}, &(nl_error){0});
    uint64_t blocked = 0;
    NL_EACH_IN (nl_occupancy, occupancy, own->occupancies, own->nodes.items[1].occupancies)
        blocked += occupancy->activity == NL_BLOCKED;
    assert_int_equal(blocked, nl_sample_times_before(1, 50 * ms) - nl_sample_times_before(1, 30 * ms));
    assert_int_equal(samples_in(own, 2), nl_sample_times_before(1, 100 * ms) - nl_sample_times_before(1, ms) - blocked);
    nestlog_profile_free(own);
}

/* --- Merging --- */

static nl_profile *random_rank(int rank, uint32_t paths, uint64_t most_ns, bool keeps_rows)
{
    uint64_t seed = (uint64_t)rank + 1, now = 0;
    start_recording(NULL);
    nl_capture_close_files();
    at(now += random_below(&seed, 5) * ms);
    nestlog_reset();
    for (uint64_t end = most_ns / (1 + (uint64_t)rank % 3); now < end;) {
        nestlog_id id = numbered_event((int)random_below(&seed, paths));
        nestlog_begin(id);
        at(now += 1 + random_below(&seed, 60000));
        nestlog_end(id);
    }
    nl_profile *own = nl_capture_from(nl_capture_now(), (nl_snapshot_options){.rank = rank, .keeps_rows = keeps_rows},
                                      &(nl_error){0});
    NL_EACH (nl_sample_totals, totals, own->sample_totals.items, own->sample_totals.count)
        totals->resident_sum = totals->resident_max = totals->resident_max_rank = 0;
    return own;
}

static void assert_same_samples(nl_profile *a, nl_profile *b)
{
    assert_true(nl_window_equal(a->timeline.items->window, b->timeline.items->window));
    for (uint32_t i = 0; i < a->sample_totals.count; i++)
        assert_int_equal(a->sample_totals.items[i].working, b->sample_totals.items[i].working);
    for (uint32_t i = 0; i < a->nodes.count; i++) {
        assert_int_equal(samples_in(a, i), samples_in(b, i));
        uint32_t next = b->nodes.items[i].occupancies.first;
        NL_EACH_IN (nl_occupancy, left, a->occupancies, a->nodes.items[i].occupancies)
            assert_memory_equal(left, &b->occupancies.items[next++], sizeof *left);
    }
    nestlog_profile_free(a);
    nestlog_profile_free(b);
}

static nl_profile *merged(int ranks, bool is_reversed, uint32_t paths, uint64_t most_ns)
{
    nl_profile *all = NULL;
    for (int i = 0; i < ranks; i++) {
        int rank = is_reversed ? ranks - 1 - i : i;
        nl_profile *own = random_rank(rank, paths, most_ns, rank % 7 == 0);
        all = all ? nl_merge(all, own) : own;
    }
    return all;
}

TEST(ranks_of_different_lengths_merge_to_the_same_samples_in_any_order)
{
    nl_capture_timeline(0, 0, "");
    nl_profile *forwards = merged(15, false, 3, 330 * ms);
    assert_int_equal(forwards->timeline.items->window.level, 2);
    uint64_t seen = 0, present = 0;
    NL_EACH (const nl_node, node, forwards->nodes.items, forwards->nodes.count) {
        NL_EACH_IN (nl_occupancy, occupancy, forwards->occupancies, node->occupancies) {
            assert_true(occupancy->rank < 0 ? occupancy->count > NL_FEW_RANKS : occupancy->count == 1);
            seen += occupancy->count;
        }
    }
    NL_EACH (const nl_sample_totals, totals, forwards->sample_totals.items, forwards->sample_totals.count)
        present += totals->working;
    assert_int_equal(seen, present);
    assert_same_samples(forwards, merged(15, true, 3, 330 * ms));
}

TEST(too_many_shared_occupancies_give_fewer_samples_in_any_order)
{
    nl_capture_timeline(0, 0, "");
    nl_profile *forwards = merged(130, false, 300, 133 * ms);
    assert_int_equal(forwards->timeline.items->window.level, 1);
    assert_in_range(nl_occupancy_count_shared(forwards), NL_MOST_SHARED_OCCUPANCIES / 2, NL_MOST_SHARED_OCCUPANCIES);
    assert_same_samples(forwards, merged(130, true, 300, 133 * ms));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(each_sample_lies_in_its_interval_and_is_one_of_the_level_below),
        recording_test(a_program_with_the_period_of_the_interval_cannot_hide),
        recording_test(a_series_holds_what_was_open_at_each_sample_however_it_was_thinned),
        recording_test(an_offset_clock_is_aligned_by_the_quickest_answer),
        recording_test(ranks_that_share_a_clock_agree_exactly_after_one_question),
        recording_test(a_counter_that_drifts_is_steered_by_the_systems_clock),
        recording_test(the_latest_sample_gives_the_function_until_it_is_stale_or_its_event_ends),
        recording_test(in_an_event_that_is_mostly_awake_a_stale_sample_still_counts),
        recording_test(a_wait_has_its_own_stretch_and_samples_after_the_snapshot_spoil_nothing),
        recording_test(ranks_of_different_lengths_merge_to_the_same_samples_in_any_order),
        recording_test(too_many_shared_occupancies_give_fewer_samples_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

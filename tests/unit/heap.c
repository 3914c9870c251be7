/* The sampling of the heap, with blocks at addresses that nothing lies at. */
#include "support.h"

#include <pthread.h>
#include <stdlib.h>

#include "recorder/capture.h"
#include "recorder/heap/countdown.h"
#include "recorder/heap/live_blocks.h"
#include "sampling/heap.h"
#include "sampling/unwind/safe_read.h"
#include "tables/memory.h"
#include "transform/detail_policy.h"
#include "transform/merge.h"

#define PERIOD ((uint64_t)NL_FIRST_HEAP_PERIOD)

static uint64_t weigh(nl_countdown *countdown, size_t bytes)
{
    return nl_countdown_passes(countdown, bytes) ? 0 : nl_countdown_weigh(countdown, bytes, PERIOD);
}

TEST(a_large_block_weighs_its_size_wherever_it_comes)
{
    nl_countdown countdown = {0};
    for (uint64_t seed = 1, i = 0; i < 10000; i++) {
        weigh(&countdown, random_below(&seed, PERIOD));
        size_t bytes = PERIOD + random_below(&seed, 3);
        assert_int_equal(weigh(&countdown, bytes), bytes);
    }
}

TEST(a_run_of_small_blocks_is_off_by_less_than_a_period)
{
    nl_countdown countdown = {0};
    int64_t error = 0;
    for (uint64_t seed = 2, i = 0; i < 100000; i++) {
        size_t bytes = random_below(&seed, i % 2 ? 100 : PERIOD);
        error += (int64_t)weigh(&countdown, bytes) - (int64_t)bytes;
        assert_true(llabs(error) < NL_FIRST_HEAP_PERIOD);
    }
}

/* The two together are one period, so any fixed choice of a byte would always give the same of them. */
TEST(no_pattern_and_no_first_block_is_favoured)
{
    enum { TURNS = 100000 };
    nl_countdown countdown = {0};
    uint64_t in_turn = 0, as_first = 0;
    for (uint64_t i = 0; i < TURNS; i++) {
        in_turn += weigh(&countdown, PERIOD / 10);
        weigh(&countdown, PERIOD - PERIOD / 10);
        as_first += weigh(&(nl_countdown){.random = i}, PERIOD / 10);
    }
    assert_real_near((double)in_turn / TURNS / PERIOD, 0.1, 0.003);
    assert_real_near((double)as_first / TURNS / PERIOD, 0.1, 0.003);
}

static void *block_number(uint64_t number)
{
    return nl_pointer_to(16 * (number + 1));
}

static void allocate_in(const char *event, uint64_t ns, uint64_t number, size_t bytes)
{
    begin_at(ns, event);
    nl_heap_sample_block(block_number(number), bytes, NULL);
    end_at(ns, event);
}

static int start_sampling(void **state)
{
    nl_live_blocks_stop();
    return start_recording(state) || !nl_heap_start(false);
}

#define heap_test(name) cmocka_unit_test_setup_teardown(name, start_sampling, stop_recording)

/* It keeps the books of every allocation, and copies them at each peak. */
TEST(the_peak_is_what_was_held_when_the_heap_was_largest)
{
    enum { EVENTS = 4, BLOCKS = 50 };
    static const char *const events[EVENTS] = {"a", "b", "c", "d"};
    uint64_t sizes[BLOCKS] = {0}, held[EVENTS] = {0}, at_peak[EVENTS] = {0}, total = 0, peak = 0, seed = 3;
    for (uint64_t turn = 0; turn < 3000; turn++) {
        uint32_t block = random_below(&seed, BLOCKS), event = block % EVENTS;
        uint64_t bytes = sizes[block] ? 0 : PERIOD + random_below(&seed, 1000000);
        if (bytes)
            allocate_in(events[event], turn, block, bytes);
        else
            nl_live_blocks_remove(block_number(block));
        held[event] += bytes - sizes[block];
        total += bytes - sizes[block];
        sizes[block] = bytes;
        for (int i = 0; total > peak && i < EVENTS; i++)
            at_peak[i] = held[i];
        peak = NL_MAX(peak, total);
        for (int i = 0; turn % 100 == 99 && i < EVENTS; i++) {
            assert_real_equal(amount(events[i], "heap/at_peak"), (double)at_peak[i]);
            assert_real_equal(amount(events[i], "heap/at_end"), (double)held[i]);
        }
    }
}

/* At 1,000 the checkpoints are from 224 to 896. */
TEST(growth_is_what_came_step_by_step_since_the_first_quarter)
{
    for (uint64_t ns = 0; ns < 1000; ns += 10) {
        allocate_in("leaks", ns, ns, PERIOD);
        allocate_in("replaces", ns, 1, PERIOD);
        allocate_in("cleans up", ns, ns + 5, PERIOD);
        if (ns < 400)
            allocate_in("sets up", ns, ns + 2, PERIOD);
        if (ns == 700)
            allocate_in("leaps", ns, 3, 100 * PERIOD);
    }
    for (uint64_t ns = 0; ns < 1000; ns += 10)
        nl_live_blocks_remove(block_number(ns + 5));
    call("last", 1000, 1000);
    assert_real_equal(amount("cleans up", "heap/growth"), 67.0 * PERIOD);
    assert_real_equal(amount("leaks", "heap/growth"), 77.0 * PERIOD);
    assert_real_equal(amount(ROOT, "heap/growth"), 144.0 * PERIOD);
    call("last", 1030, 1030); /* so 1,024 is one too, and 256 the oldest */
    assert_real_equal(amount("cleans up", "heap/growth"), 64.0 * PERIOD);
}

TEST(memory_that_only_changes_hands_does_not_grow)
{
    for (uint64_t block = 0; block < 100; block++)
        allocate_in("old", 0, block, PERIOD);
    for (uint64_t block = 0; block < 100; block++)
        allocate_in("new", 10 * block, block, PERIOD);
    assert_real_equal(amount("new", "heap/growth"), 77.0 * PERIOD);
    assert_real_equal(amount(ROOT, "heap/growth"), 0);
}

/* Each path has one block at most, and a doubling is one rise. */
TEST(growth_is_judged_over_all_paths_of_a_name)
{
    for (uint64_t ns = 1; ns < 1000; ns++) {
        nestlog_begin(numbered_event((int)ns));
        allocate_in("leaks", ns, ns, PERIOD);
        if (__builtin_popcountll(ns) == 1)
            allocate_in("doubles", ns, 0, ns * PERIOD);
        nestlog_end(numbered_event((int)ns));
    }
    assert_real_equal(amount(ROOT, "heap/growth"), (double)((1000 - 224 + 512 - 128) * PERIOD));
}

TEST(more_blocks_than_there_is_room_for_keep_their_sum_and_the_large_stay_exact)
{
    enum { BLOCKS = 3 * NL_MOST_LIVE_BLOCKS };
    allocate_in("large", 0, BLOCKS, 100 * PERIOD + 1);
    for (uint64_t i = 0; i < BLOCKS; i++)
        allocate_in(i % 4 ? "many" : "few", 0, i, PERIOD);
    assert_int_equal(nl_heap_period(), 4 * PERIOD);
    assert_real_equal(amount("large", "heap/at_end"), 100.0 * PERIOD + 1);
    assert_real_near(amount("few", "heap/at_end") / BLOCKS / PERIOD, 0.25, 0.02);
    assert_real_near(amount("many", "heap/at_end") / BLOCKS / PERIOD, 0.75, 0.02);
    for (uint64_t i = 0; i <= BLOCKS; i++)
        nl_live_blocks_remove(block_number(i));
    assert_real_equal(amount(ROOT, "heap/at_end"), 0);
}

TEST(mappings_are_thinned_too_and_can_go_in_any_order)
{
    enum { PAGE = 4096, MAPPINGS = 2 * NL_MOST_LIVE_BLOCKS };
    for (uint64_t i = 0; i < MAPPINGS; i++)
        nl_heap_sample_mapping(nl_pointer_to((1 + i * 7919 % MAPPINGS) * PAGE), PAGE);
    assert_real_near(amount(ROOT, "heap/at_end") / MAPPINGS / PAGE, 1, 0.01);
    nl_live_blocks_unmap(nl_pointer_to(PAGE), (size_t)MAPPINGS / 2 * PAGE);
    assert_real_near(amount(ROOT, "heap/at_end") / MAPPINGS / PAGE, 0.5, 0.01);
    for (uint64_t i = MAPPINGS / 2; i < MAPPINGS; i++)
        nl_live_blocks_unmap(nl_pointer_to((1 + i) * PAGE), PAGE);
    assert_real_equal(amount(ROOT, "heap/at_end"), 0);
}

static void *churn(void *unused)
{
    static _Atomic uint64_t threads;
    uint64_t own = threads++;
    for (uint64_t i = 0; i < 20000; i++) { /* all in one bucket */
        void *block = nl_pointer_to((own * 8 + i % 8 + 1) << 36);
        nl_heap_sample_block(block, 8 * PERIOD, NULL);
        nl_live_blocks_remove(block);
    }
    return unused;
}

TEST(a_free_finds_its_block_while_others_change_the_chain)
{
    pthread_t threads[3];
    for (size_t i = 0; i < NL_COUNT(threads); i++)
        pthread_create(&threads[i], NULL, churn, NULL);
    for (size_t i = 0; i < NL_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    assert_real_equal(amount(ROOT, "heap/allocated"), 3 * 20000 * 8.0 * PERIOD);
    assert_real_equal(amount(ROOT, "heap/at_end"), 0);
}

TEST(the_rank_with_the_most_memory_keeps_its_rows)
{
    enum { RANKS = 12, LARGEST = 7 };
    nl_profile *all = NULL;
    for (int rank = 0; rank < RANKS; rank++) {
        nl_recording recording = nl_capture_now();
        recording.memory_use = (nl_memory_use){.peak_bytes = rank == LARGEST ? 2 : 1};
        nl_snapshot_options options = {.rank = rank, .keeps_rows = true};
        nl_profile *own = nl_capture_from(recording, options, &(nl_error){0});
        nl_outlier_ranks_offer(own);
        all = all ? nl_merge(all, own) : own;
    }
    assert_int_equal(nl_ranks_count(nl_ranks_of(all, all->about.detail_ranks)), NL_OUTLIER_RANKS);
    assert_true(nl_ranks_has(nl_ranks_of(all, all->about.detail_ranks), LARGEST));
    assert_int_equal(nl_host_of_largest_rank(all)->sum_bytes, RANKS + 1);
    nestlog_profile_free(all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_block_weighs_its_size_wherever_it_comes),
        cmocka_unit_test(a_run_of_small_blocks_is_off_by_less_than_a_period),
        cmocka_unit_test(no_pattern_and_no_first_block_is_favoured),
        heap_test(the_peak_is_what_was_held_when_the_heap_was_largest),
        heap_test(growth_is_what_came_step_by_step_since_the_first_quarter),
        heap_test(memory_that_only_changes_hands_does_not_grow),
        heap_test(growth_is_judged_over_all_paths_of_a_name),
        heap_test(a_free_finds_its_block_while_others_change_the_chain),
        heap_test(the_rank_with_the_most_memory_keeps_its_rows),
        heap_test(mappings_are_thinned_too_and_can_go_in_any_order),
        heap_test(more_blocks_than_there_is_room_for_keep_their_sum_and_the_large_stay_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

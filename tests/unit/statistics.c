/* Statistics over calls and over ranks. */
#include "support.h"

#include <math.h>

#include "recorder/capture.h"
#include "transform/schedule.h"

#define MONTH_NS (UINT64_C(31) * 24 * 3600 * 1000000000)

static void call_for(const uint64_t *durations, size_t count, uint64_t more)
{
    for (size_t i = 0; i < count; i++)
        call("step", 0, durations[i] + more);
}

static const uint64_t mean_5_deviation_2[] = {2, 4, 4, 4, 5, 5, 7, 9};

TEST(calls_have_a_mean_extremes_and_a_deviation)
{
    call_for(mean_5_deviation_2, 8, 0);
    assert_real_equal(value("step", NESTLOG_CALL_NS, NESTLOG_MEAN), 5);
    assert_real_equal(value("step", NESTLOG_CALL_NS, NESTLOG_MIN), 2);
    assert_real_equal(value("step", NESTLOG_CALL_NS, NESTLOG_MAX), 9);
    assert_real_equal(value("step", NESTLOG_CALL_NS, NESTLOG_STDDEV), 2);
}

/* Arm's counters tick every 10 to 40 ns, so most short calls take no tick at all. */
TEST(calls_that_are_shorter_than_a_tick_add_up)
{
    begin_at(0, "loop");
    for (uint64_t i = 0; i < 8; i++)
        call("step", i / 4, (i + 1) / 4);
    end_at(3, "loop");
    nl_recording recording = nl_capture_now();
    recording.ns_per_tick = 40;
    nl_profile *coarse = nl_capture_from(recording, (nl_snapshot_options){0}, &(nl_error){0});
    int64_t loop = nestlog_profile_find(coarse, "loop"), step = nestlog_profile_find(coarse, "loop/step");
    assert_real_equal(nestlog_node_value(coarse, step, NESTLOG_CALLS, NESTLOG_SUM), 8);
    assert_real_equal(nestlog_node_value(coarse, step, NESTLOG_CALL_NS, NESTLOG_MEAN), 10);
    assert_real_equal(nestlog_node_value(coarse, step, NESTLOG_CALL_NS, NESTLOG_MIN), 0);
    assert_real_equal(nestlog_node_value(coarse, step, NESTLOG_CALL_NS, NESTLOG_MAX), 40);
    assert_real_equal(nestlog_node_value(coarse, loop, NESTLOG_SELF_NS, NESTLOG_SUM), 40);
    nestlog_profile_free(coarse);
}

TEST(a_small_deviation_of_long_calls_is_not_lost)
{
    call_for(mean_5_deviation_2, 8, MONTH_NS);
    assert_real_equal(value("step", NESTLOG_CALL_NS, NESTLOG_STDDEV), 2);
}

static void first_half(void)
{
    call_for(mean_5_deviation_2, 4, 0);
}

TEST(the_deviation_of_calls_covers_all_threads)
{
    on_a_thread(first_half);
    call_for(mean_5_deviation_2 + 4, 4, 0);
    assert_real_equal(value("step", NESTLOG_CALL_NS, NESTLOG_STDDEV), 2);
}

TEST(a_small_deviation_between_ranks_is_not_lost)
{
    nl_stat all = {0};
    for (int rank = 0; rank < 8; rank++) {
        nl_stat one = nl_stat_of(MONTH_NS + mean_5_deviation_2[rank], rank);
        all = nl_stat_merge(&all, rank, &one, 1);
    }
    assert_real_equal(sqrt(all.scatter) / 8, 2);
}

TEST(the_lowest_rank_wins_a_tie_in_either_order)
{
    nl_stat low = nl_stat_of(5, 3), high = nl_stat_of(5, 8);
    nl_stat merged[] = {nl_stat_merge(&low, 1, &high, 1), nl_stat_merge(&high, 1, &low, 1)};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(merged[i].min_rank, 3);
        assert_int_equal(merged[i].max_rank, 3);
    }
}

TEST(a_month_on_a_million_ranks_does_not_overflow)
{
    nl_stat all = nl_stat_of(MONTH_NS, 0);
    for (uint64_t count = 1; count < 1 << 20; count *= 2)
        all = nl_stat_merge(&all, count, &all, count);
    assert_int_equal(nl_rounded_mean(all.sum, 1 << 20), MONTH_NS);
    assert_real_equal(all.scatter, 0);
}

TEST(detail_is_kept_for_64_ranks_from_the_first_to_the_last)
{
    for (int count = 1; count < 1000; count++) {
        int kept = 0;
        for (int position = 0; position < count; position++)
            kept += nl_schedule_keeps_detail(position, count);
        assert_int_equal(kept, NL_MIN(count, 64));
        assert_true(nl_schedule_keeps_detail(0, count) && nl_schedule_keeps_detail(count - 1, count));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(calls_have_a_mean_extremes_and_a_deviation),
        recording_test(calls_that_are_shorter_than_a_tick_add_up),
        recording_test(a_small_deviation_of_long_calls_is_not_lost),
        recording_test(the_deviation_of_calls_covers_all_threads),
        recording_test(a_small_deviation_between_ranks_is_not_lost),
        recording_test(the_lowest_rank_wins_a_tie_in_either_order),
        recording_test(a_month_on_a_million_ranks_does_not_overflow),
        recording_test(detail_is_kept_for_64_ranks_from_the_first_to_the_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The merge of ranks whose trees differ, and the public getters on its result. */
#include "support.h"

#include <math.h>
#include <stdlib.h>

#include "recorder/capture.h"
#include "transform/merge.h"

enum { RANKS = 6 };

/* What has been recorded, as the profile of `rank`. Starts the next rank's recording. */
static nl_profile *as_rank(int rank, bool keeps_rows)
{
    nl_profile *own = nl_capture_from(nl_capture_now(), (nl_snapshot_options){rank, keeps_rows}, &(nl_error){0});
    assert_non_null(own);
    stop_recording(NULL);
    start_recording(NULL);
    return own;
}

static nl_profile *random_rank(uint64_t seed, int rank, bool has_amounts)
{
    static const char *const names[] = {"a", "b", "c", "[a]"};
    const char *open[3];
    seed = seed * RANKS + rank;
    begin_at(0, "all");
    for (uint32_t steps = random_below(&seed, 60), depth = 0, now = 0; steps--; now += random_below(&seed, 4)) {
        uint32_t choice = random_below(&seed, 10);
        if (choice < 4 && depth < 3)
            begin_at(now, open[depth++] = names[random_below(&seed, NL_COUNT(names))]);
        else if (choice < 7 && depth)
            end_at(now, open[--depth]);
        else if (choice < 9 && has_amounts)
            nestlog_add(choice % 2 ? nestlog_gauge("held", NULL) : nestlog_counter("sent", NULL), now % 7);
        else if (choice < 9)
            nestlog_resume();
        else
            nestlog_iteration();
    }
    return as_rank(rank, rank % 3);
}

static void assert_any_order_gives_the_same(const char *format, bool has_amounts)
{
    nestlog_gauge("held", NULL);
    nestlog_counter("sent", NULL);
    for (uint64_t round = 0, seed = 1; round < 100; round++) {
        nl_profile *in_order = random_rank(round, 0, has_amounts), *parts[RANKS];
        for (int rank = 1; rank < RANKS; rank++)
            in_order = nl_merge(in_order, random_rank(round, rank, has_amounts));
        for (int rank = 0; rank < RANKS; rank++)
            parts[rank] = random_rank(round, rank, has_amounts);
        for (uint32_t count = RANKS; count > 1; count--) {
            uint32_t from = random_below(&seed, count), into = random_below(&seed, count - 1);
            nl_profile *taken = parts[from];
            parts[from] = parts[count - 1];
            parts[into] = nl_merge(parts[into], taken);
        }
        char *expected = written(in_order, format), *actual = written(parts[0], format);
        assert_string_equal(actual, expected);
        free(expected);
        free(actual);
        nestlog_profile_free(in_order);
        nestlog_profile_free(parts[0]);
    }
}

TEST(any_order_of_merging_gives_the_same_whole_numbers)
{
    assert_any_order_gives_the_same("xml", false);
}

/* The CSVs leave out the deviations of amounts, which agree only to rounding. */
TEST(any_order_of_merging_gives_the_same_amounts)
{
    assert_any_order_gives_the_same("csv", true);
    assert_any_order_gives_the_same("ranks-csv", true);
}

/* Rank 0 runs nothing. Ranks 1 and 2 spend 30 and 60 ns in "solve/a\/b"; rank 2 keeps no rows, and is still there. */
static const nl_profile *three_ranks(void)
{
    static nl_profile *merged;
    if (merged)
        return merged;
    merged = as_rank(0, true);
    for (int rank = 1; rank <= 2; rank++) {
        begin_at(0, "[solve]");
        begin_at(10, "a/b");
        nestlog_flops(3 * rank);
        at(10 + 30 * rank);
        if (rank == 1)
            stop_recording(NULL);
        merged = nl_merge(merged, as_rank(rank, rank == 1));
    }
    return merged;
}

TEST(a_path_is_found_with_or_without_the_root)
{
    assert_int_equal(nestlog_profile_find(three_ranks(), "solve/a\\/b"), 2);
    assert_int_equal(nestlog_profile_find(three_ranks(), "Main Stage/solve/a\\/b"), 2);
    assert_int_equal(nestlog_profile_find(three_ranks(), "solve/a/b"), -1);
}

TEST(properties_give_the_shape_of_the_tree)
{
    const int64_t expected[][NESTLOG_THREADS + 1] = {
        {-1, 2, 0, NESTLOG_STAGE, 3, 3, 1}, {0, 1, 1, NESTLOG_STAGE, 2, 1, 1}, {1, 0, 2, NESTLOG_EVENT, 2, 1, 1}};
    assert_int_equal(nestlog_profile_nodes(three_ranks()), 3);
    for (int node = 0; node < 3; node++)
        for (int property = 0; property <= NESTLOG_THREADS; property++)
            assert_int_equal(nestlog_node_property(three_ranks(), node, property), expected[node][property]);
}

TEST(a_rank_that_never_entered_counts_as_zero)
{
    const double expected[] = {
        [NESTLOG_MEAN] = 30, [NESTLOG_SUM] = 90,     [NESTLOG_STDDEV] = sqrt(600), [NESTLOG_MIN] = 0,
        [NESTLOG_MAX] = 60,  [NESTLOG_MIN_RANK] = 0, [NESTLOG_MAX_RANK] = 2};
    for (int statistic = 0; statistic <= NESTLOG_MAX_RANK; statistic++) {
        assert_real_near(nestlog_node_value(three_ranks(), 2, NESTLOG_TIME_NS, statistic), expected[statistic], 1e-9);
        assert_real_near(nestlog_node_metric(three_ranks(), 2, "flops", statistic),
                         expected[statistic] / (statistic < NESTLOG_MIN_RANK ? 10 : 1), 1e-9);
    }
}

TEST(statistics_over_calls_leave_out_absent_ranks_and_name_none)
{
    assert_real_equal(nestlog_node_value(three_ranks(), 2, NESTLOG_CALL_NS, NESTLOG_MIN), 30);
    assert_real_equal(nestlog_node_value(three_ranks(), 2, NESTLOG_CALL_NS, NESTLOG_STDDEV), 15);
    assert_real_equal(nestlog_node_value(three_ranks(), 2, NESTLOG_CALL_NS, NESTLOG_MAX_RANK), NAN);
}

TEST(one_ranks_value_is_known_only_if_it_was_kept)
{
    assert_real_equal(nestlog_node_on_rank(three_ranks(), 1, NESTLOG_TIME_NS, 0), 0);
    assert_real_equal(nestlog_node_on_rank(three_ranks(), 1, NESTLOG_TIME_NS, 1), 40);
    assert_real_equal(nestlog_node_on_rank(three_ranks(), 1, NESTLOG_SELF_NS, 1), 10);
    assert_real_equal(nestlog_node_on_rank(three_ranks(), 1, NESTLOG_TIME_NS, 2), NAN);
}

static void assert_absent(const nl_profile *source, int64_t node)
{
    assert_null(nestlog_node_name(source, node));
    assert_null(nestlog_node_category(source, node));
    assert_int_equal(nestlog_node_hash(source, node), 0);
    assert_int_equal(nestlog_node_property(source, node, NESTLOG_DEPTH), -1);
    assert_real_equal(nestlog_node_value(source, node, NESTLOG_CALLS, NESTLOG_SUM), NAN);
    assert_real_equal(nestlog_node_metric(source, node, "flops", NESTLOG_SUM), NAN);
    assert_real_equal(nestlog_node_on_rank(source, node, NESTLOG_CALLS, 0), NAN);
}

TEST(a_node_that_does_not_exist_reads_as_absent)
{
    assert_absent(three_ranks(), -1);
    assert_absent(three_ranks(), 3);
    assert_absent(NULL, 0);
}

TEST(a_figure_that_does_not_exist_reads_as_absent)
{
    assert_int_equal(nestlog_node_property(three_ranks(), 0, 7), -1);
    assert_real_equal(nestlog_node_value(three_ranks(), 0, 6, NESTLOG_SUM), NAN);
    assert_real_equal(nestlog_node_value(three_ranks(), 0, NESTLOG_CALLS, 7), NAN);
    assert_real_equal(nestlog_node_metric(three_ranks(), 0, "unheard of", NESTLOG_SUM), NAN);
    assert_real_equal(nestlog_node_metric(three_ranks(), 0, NULL, NESTLOG_SUM), NAN);
    assert_real_equal(nestlog_node_on_rank(three_ranks(), 0, NESTLOG_CALLS, -1), NAN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(any_order_of_merging_gives_the_same_whole_numbers),
        recording_test(any_order_of_merging_gives_the_same_amounts),
        recording_test(a_path_is_found_with_or_without_the_root),
        recording_test(properties_give_the_shape_of_the_tree),
        recording_test(a_rank_that_never_entered_counts_as_zero),
        recording_test(statistics_over_calls_leave_out_absent_ranks_and_name_none),
        recording_test(one_ranks_value_is_known_only_if_it_was_kept),
        recording_test(a_node_that_does_not_exist_reads_as_absent),
        recording_test(a_figure_that_does_not_exist_reads_as_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

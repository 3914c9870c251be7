/* Counters and gauges. */
#include "support.h"

#include <nestlog/adapter.h>

#include <float.h>
#include <math.h>

#include "profile/query.h"
#include "tables/metadata.h"

TEST(a_counter_is_summed_up_the_tree)
{
    nestlog_metric written = nestlog_counter("io/written", "B");
    begin_at(0, "output");
    nestlog_add(written, 1);
    begin_at(0, "field");
    nestlog_add(written, 20);
    nestlog_add(written, 300);
    assert_real_equal(amount("output/field", "io/written"), 320);
    assert_real_equal(amount("output", "io/written"), 321);
    assert_real_equal(amount(ROOT, "io/written"), 321);
}

TEST(a_counter_may_go_down)
{
    nestlog_add(nestlog_counter("balance", NULL), 2);
    nestlog_add(nestlog_counter("balance", NULL), -5);
    assert_real_equal(amount(ROOT, "balance"), -3);
}

TEST(a_gauge_keeps_its_maximum_up_the_tree)
{
    nestlog_metric held = nestlog_gauge("held", "B");
    begin_at(0, "solve");
    nestlog_add(held, 5);
    begin_at(0, "factor");
    nestlog_add(held, 9);
    nestlog_add(held, 7);
    assert_real_equal(amount("solve/factor", "held"), 9);
    assert_real_equal(amount("solve", "held"), 9);
}

TEST(a_gauge_starts_from_zero)
{
    nestlog_add(nestlog_gauge("level", NULL), -4);
    assert_real_equal(amount(ROOT, "level"), 0);
}

TEST(flops_are_the_counter_of_that_name)
{
    nestlog_flops(2);
    nestlog_add(nestlog_counter("flops", NULL), 3);
    assert_real_equal(amount(ROOT, "flops"), 5);
}

TEST(a_prefix_is_never_summed)
{
    nestlog_add(nestlog_counter("cells", NULL), 1);
    nestlog_add(nestlog_counter("cells/ghost", NULL), 20);
    assert_real_equal(amount(ROOT, "cells"), 1);
}

TEST(a_path_keeps_its_sort_and_unit)
{
    nestlog_metric sent = nestlog_counter("sent", "B");
    assert_int_equal(nestlog_counter("sent", "B"), sent);
    assert_int_equal(nestlog_counter("sent", NULL), sent);
    assert_int_equal(nestlog_counter("sent", "kB"), 0);
    assert_int_equal(nestlog_gauge("sent", "B"), 0);
    assert_string_equal(nestlog_last_error(), "\"sent\" is already a counter with the unit \"B\"");
}

TEST(the_first_description_counts)
{
    nestlog_metric cells = nestlog_counter("refined", NULL);
    assert_int_equal(nestlog_describe(cells, "Refined cells", NULL), NESTLOG_OK);
    assert_int_equal(nestlog_describe(cells, "Other", "Words"), NESTLOG_OK);
    const nl_profile *result = profile();
    assert_string_equal(nl_text_of(result, result->metrics.items[nl_profile_find_metric(result, "refined")].label),
                        "Refined cells");
}

TEST(only_a_metric_can_be_described)
{
    assert_int_equal(nestlog_describe(0, "Label", NULL), NESTLOG_ERROR_ARGUMENT);
    assert_int_equal(nestlog_describe(INT32_MIN, "Label", NULL), NESTLOG_ERROR_ARGUMENT);
}

TEST(amounts_are_dropped_in_a_pause)
{
    nestlog_flops(1);
    nestlog_pause();
    nestlog_flops(10);
    assert_real_equal(amount(ROOT, "flops"), 1);
}

TEST(an_amount_that_is_not_finite_is_left_out)
{
    nestlog_flops(1);
    nestlog_flops(NAN);
    nestlog_flops(INFINITY);
    assert_real_equal(amount(ROOT, "flops"), 1);
    assert_string_equal(warnings(), "an amount of \"flops\" in \"Main Stage\" was not a finite number "
                                    "(2 times, rank 0); it was left out\n");
}

TEST(an_amount_for_no_metric_is_left_out)
{
    const nestlog_metric unknown[] = {0, -nestlog_counter("flops", NULL), 9999, INT32_MIN};
    for (size_t i = 0; i < NL_COUNT(unknown); i++)
        nestlog_add(unknown[i], 1);
    assert_int_equal(node_at(ROOT)->amounts.count, 0);
    assert_int_equal(nl_metadata_find(profile(), NL_WARNING_BAD_AMOUNT, 0)->count, NL_COUNT(unknown));
}

TEST(a_sum_that_overflows_stays_finite)
{
    nestlog_flops(DBL_MAX);
    nestlog_flops(DBL_MAX);
    assert_real_equal(amount(ROOT, "flops"), DBL_MAX);
}

TEST(a_followed_total_goes_to_the_event_that_was_open_while_it_grew)
{
    static double total = 1000;
    nestlog_metric metric = nestlog_counter("followed", "");
    assert_int_equal(nestlog_follow(nestlog_gauge("no counter", ""), &total), NESTLOG_ERROR_ARGUMENT);
    assert_int_equal(nestlog_follow(metric, &total), NESTLOG_OK);
    for (int pass = 0; pass < 2; pass++) { /* the second is on the fast paths */
        begin_at(0, "outer");
        total += 1;
        begin_at(0, "inner");
        total += 20;
        end_at(0, "inner");
        end_at(0, "outer");
        call("later", 0, 0);
    }
    assert_int_equal(nestlog_follow(metric, NULL), NESTLOG_OK);
    total += 300;
    assert_real_equal(amount("outer/inner", "followed"), 40);
    assert_real_equal(amount("outer", "followed"), 42);
    assert_real_equal(amount(ROOT, "followed"), 42);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(a_followed_total_goes_to_the_event_that_was_open_while_it_grew),
        recording_test(a_counter_is_summed_up_the_tree),
        recording_test(a_counter_may_go_down),
        recording_test(a_gauge_keeps_its_maximum_up_the_tree),
        recording_test(a_gauge_starts_from_zero),
        recording_test(flops_are_the_counter_of_that_name),
        recording_test(a_prefix_is_never_summed),
        recording_test(a_path_keeps_its_sort_and_unit),
        recording_test(the_first_description_counts),
        recording_test(only_a_metric_can_be_described),
        recording_test(amounts_are_dropped_in_a_pause),
        recording_test(an_amount_that_is_not_finite_is_left_out),
        recording_test(an_amount_for_no_metric_is_left_out),
        recording_test(a_sum_that_overflows_stays_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Every mistake returns a status, is counted, and leaves recording going. */
#include "support.h"
#include "tables/metadata.h"

#include <math.h>
#include <string.h>

TEST(an_outer_end_closes_what_is_inside_it)
{
    begin_at(0, "A");
    begin_at(10, "B");
    assert_int_equal(end_at(30, "A"), NESTLOG_ERROR_NESTING);
    assert_string_equal(nestlog_last_error(), "\"A\" ended while \"B\" was still open");
    call("C", 50, 57);
    assert_string_equal(tree(), "A:1 A/B:1 C:1");
    assert_int_equal(time_ns("A/B"), 20);
    assert_int_equal(time_ns("C"), 7);
}

TEST(the_late_end_of_a_crossed_pair_is_no_second_warning)
{
    begin_at(0, "A");
    begin_at(0, "B");
    end_at(1, "A");
    assert_int_equal(end_at(2, "B"), NESTLOG_ERROR_NESTING);
    assert_string_equal(warnings(),
                        "\"A\" ended while \"B\" was still open (once, rank 0); the inner one was closed with it\n");
}

TEST(only_one_late_end_is_excused)
{
    begin_at(0, "A");
    begin_at(0, "B");
    end_at(1, "A");
    end_at(2, "B");
    end_at(3, "B");
    assert_string_equal(warnings(),
                        "\"A\" ended while \"B\" was still open (once, rank 0); the inner one was closed with it\n"
                        "\"B\" ended but was not open (once, rank 0); the end was ignored\n");
}

TEST(an_end_closes_the_innermost_match)
{
    begin_at(0, "A");
    begin_at(10, "A");
    begin_at(20, "B");
    end_at(30, "A");
    end_at(100, "A");
    assert_int_equal(time_ns("A/A"), 20);
    assert_int_equal(time_ns("A"), 100);
}

TEST(ending_what_is_not_open_changes_nothing)
{
    begin_at(0, "A");
    assert_int_equal(end_at(5, "B"), NESTLOG_ERROR_NESTING);
    assert_int_equal(end_at(6, "B"), NESTLOG_ERROR_NESTING);
    assert_int_equal(end_at(10, "A"), NESTLOG_OK);
    assert_string_equal(tree(), "A:1");
    assert_string_equal(warnings(), "\"B\" ended but was not open (2 times, rank 0); the end was ignored\n");
}

TEST(the_root_cannot_be_ended)
{
    assert_int_equal(end_at(5, "[" ROOT "]"), NESTLOG_ERROR_NESTING);
    at(10);
    assert_int_equal(time_ns(ROOT), 10);
}

TEST(an_unknown_id_leaves_the_open_event_unharmed)
{
    const nestlog_id unknown[] = {0, -1, 999999, -999999, INT32_MAX, INT32_MIN};
    begin_at(0, "A");
    for (size_t i = 0; i < NL_COUNT(unknown); i++) {
        assert_int_equal(nestlog_begin(unknown[i]), NESTLOG_ERROR_ARGUMENT);
        assert_int_equal(nestlog_end(unknown[i]), NESTLOG_ERROR_ARGUMENT);
    }
    assert_int_equal(end_at(10, "A"), NESTLOG_OK);
    assert_string_equal(tree(), "A:1");
    assert_int_equal(time_ns("A"), 10);
}

TEST(an_unknown_id_is_reported_with_the_open_event)
{
    begin_at(0, "A");
    nestlog_begin(0);
    end_at(1, "A");
    assert_string_equal(warnings(), "a begin or end in \"A\" had the id 0, which was never registered (once, rank 0); "
                                    "it was ignored\n");
}

TEST(a_resume_without_a_pause_is_ignored)
{
    assert_int_equal(nestlog_resume(), NESTLOG_ERROR_STATE);
    call("A", 0, 1);
    assert_string_equal(tree(), "A:1");
    assert_string_equal(warnings(), "nestlog_resume was called without nestlog_pause (once, rank 0); it was ignored\n");
}

TEST(a_threshold_must_be_a_percentage)
{
    assert_int_equal(nestlog_set_threshold(-1), NESTLOG_ERROR_ARGUMENT);
    assert_int_equal(nestlog_set_threshold(101), NESTLOG_ERROR_ARGUMENT);
    assert_int_equal(nestlog_set_threshold(NAN), NESTLOG_ERROR_ARGUMENT);
}

static void fail_otherwise(void)
{
    nestlog_resume();
}

TEST(the_last_error_is_the_threads_own)
{
    nestlog_begin(0);
    on_a_thread(fail_otherwise);
    assert_string_equal(nestlog_last_error(), "0 is not the id of an event or a stage");
}

TEST(endless_different_mistakes_are_counted_in_bounded_room)
{
    for (int i = 0; i < 10000; i++)
        nestlog_begin(1000000 + i);
    const nl_profile *result = profile();
    uint64_t count = 0;
    NL_EACH (const nl_metadata, entry, result->metadata.items, result->metadata.count)
        count += entry->count;
    assert_int_equal(count, 10000);
    assert_in_range(result->metadata.count, 1, 100);
}

TEST(a_flood_of_one_kind_leaves_room_to_name_another)
{
    for (int i = 0; i < 100; i++)
        nestlog_begin(3000000 + i);
    end_at(0, "lone");
    assert_non_null(strstr(warnings(), "\"lone\" ended but was not open"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(an_outer_end_closes_what_is_inside_it),
        recording_test(the_late_end_of_a_crossed_pair_is_no_second_warning),
        recording_test(only_one_late_end_is_excused),
        recording_test(an_end_closes_the_innermost_match),
        recording_test(ending_what_is_not_open_changes_nothing),
        recording_test(the_root_cannot_be_ended),
        recording_test(an_unknown_id_leaves_the_open_event_unharmed),
        recording_test(an_unknown_id_is_reported_with_the_open_event),
        recording_test(a_resume_without_a_pause_is_ignored),
        recording_test(a_threshold_must_be_a_percentage),
        recording_test(the_last_error_is_the_threads_own),
        recording_test(endless_different_mistakes_are_counted_in_bounded_room),
        recording_test(a_flood_of_one_kind_leaves_room_to_name_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

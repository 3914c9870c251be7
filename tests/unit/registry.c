/* Names, ids and metadata. */
#include "support.h"

#include <string.h>

#include "profile/query.h"
#include "tables/metadata.h"

static const char *name_of_length(size_t length)
{
    static char name[NL_MAX_NAME_BYTES + 2];
    memset(name, 'x', length);
    name[length] = '\0';
    return name;
}

TEST(the_same_name_gives_the_same_id)
{
    nestlog_id first = nestlog_event("first"), second = nestlog_event("second");
    assert_int_equal(second, first + 1);
    assert_int_equal(nestlog_event("first"), first);
}

TEST(events_count_up_from_one_and_stages_down_from_the_root)
{
    assert_true(nestlog_event("solve") >= 1);
    assert_int_equal(nestlog_stage(ROOT), -2);
    assert_true(nestlog_stage("solve") < -2);
}

TEST(ids_survive_the_growth_of_the_registry)
{
    nestlog_id first = numbered_event(0);
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < 20000; i++)
            assert_int_equal(numbered_event(i), first + i);
}

TEST(a_name_is_copied)
{
    char name[] = "fleeting";
    nestlog_begin(nestlog_event(name));
    name[0] = 'X';
    assert_string_equal(tree(), "fleeting:1");
}

TEST(a_length_cuts_a_name_that_has_no_end)
{
    const char unended[4] = {'h', 'a', 'l', 'o'};
    assert_int_equal(nestlog_register(NESTLOG_EVENT, unended, 4, NULL), nestlog_event("halo"));
    assert_int_equal(nestlog_register(NESTLOG_EVENT, "halo", 100, NULL), nestlog_event("halo"));
}

TEST(an_empty_name_is_refused)
{
    assert_int_equal(nestlog_event(NULL), 0);
    assert_int_equal(nestlog_stage(""), 0);
    assert_int_equal(nestlog_register(NESTLOG_EVENT, "halo", 0, NULL), 0);
    assert_string_equal(nestlog_last_error(), "a name must not be empty");
}

TEST(an_unknown_kind_is_refused)
{
    assert_int_equal(nestlog_register((nestlog_kind)2, "halo", 4, NULL), 0);
}

TEST(a_name_may_have_64_kib_and_no_more)
{
    assert_int_equal(nestlog_event(name_of_length(65537)), 0);
    nestlog_begin(nestlog_event(name_of_length(65536)));
    assert_string_equal(nestlog_node_name(profile(), 1), name_of_length(65536));
}

TEST(the_first_category_given_stays)
{
    nestlog_begin(nestlog_event("exchange"));
    nestlog_register(NESTLOG_EVENT, "exchange", SIZE_MAX, "mpi");
    nestlog_register(NESTLOG_EVENT, "exchange", SIZE_MAX, "io");
    assert_string_equal(nestlog_node_category(profile(), 1), "mpi");
}

TEST(a_later_value_of_a_key_replaces_the_earlier)
{
    const char *const values[] = {"coarse", "fine", "", "much longer than there was room for"};
    for (size_t i = 0; i < NL_COUNT(values); i++) {
        assert_int_equal(nestlog_set_metadata("grid", values[i]), NESTLOG_OK);
        const nl_profile *result = profile();
        assert_string_equal(nl_text_of(result, nl_metadata_find(result, NL_META_USER, -1)->detail), values[i]);
    }
}

TEST(metadata_needs_a_key_and_a_value)
{
    assert_int_equal(nestlog_set_metadata(NULL, "value"), NESTLOG_ERROR_ARGUMENT);
    assert_int_equal(nestlog_set_metadata("", "value"), NESTLOG_ERROR_ARGUMENT);
    assert_int_equal(nestlog_set_metadata("key", NULL), NESTLOG_ERROR_ARGUMENT);
    assert_int_equal(nestlog_set_metadata("key", name_of_length(65537)), NESTLOG_ERROR_ARGUMENT);
}

TEST(metadata_outlives_a_reset)
{
    nestlog_set_metadata("grid", "fine");
    nestlog_reset();
    assert_non_null(nl_metadata_find(profile(), NL_META_USER, -1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(the_same_name_gives_the_same_id),
        recording_test(events_count_up_from_one_and_stages_down_from_the_root),
        recording_test(ids_survive_the_growth_of_the_registry),
        recording_test(a_name_is_copied),
        recording_test(a_length_cuts_a_name_that_has_no_end),
        recording_test(an_empty_name_is_refused),
        recording_test(an_unknown_kind_is_refused),
        recording_test(a_name_may_have_64_kib_and_no_more),
        recording_test(the_first_category_given_stays),
        recording_test(a_later_value_of_a_key_replaces_the_earlier),
        recording_test(metadata_needs_a_key_and_a_value),
        recording_test(metadata_outlives_a_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

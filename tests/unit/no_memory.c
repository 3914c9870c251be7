/* The linker sends the library's allocations here, where one of them is made to fail. */
#include "support.h"

#include <stdlib.h>

#include "profile/query.h"
#include "recorder/capture.h"
#include "tables/metadata.h"
#include "transform/merge.h"

static int allocations_left = -1;

static bool fails(void)
{
    return allocations_left >= 0 && allocations_left-- == 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *items, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *items, size_t size)
{
    return fails() ? NULL : __real_realloc(items, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void record_something_of_everything(void)
{
    begin_at(0, "[solve]");
    for (int i = 0; i < 40; i++) {
        nestlog_iteration();
        nestlog_begin(numbered_event(i));
        nestlog_flops(i);
        at(i);
        nestlog_end(numbered_event(i));
    }
    nestlog_resume();
    nestlog_set_metadata("grid", "fine");
}

/* Fails each allocation of `make` in turn. The sanitizers see what that leaks. */
static void assert_all_or_nothing(nl_profile *(*make)(void))
{
    nl_profile *whole = make();
    char *expected = written(whole, "xml");
    int failures = 0;
    for (int spared = 0; allocations_left < 0; spared++) {
        allocations_left = spared;
        nl_profile *result = make();
        int left = allocations_left;
        allocations_left = -1;
        char *actual = result ? written(result, "xml") : NULL;
        assert_string_equal(actual ? actual : expected, expected);
        failures += !result;
        free(actual);
        nestlog_profile_free(result);
        allocations_left = left;
    }
    allocations_left = -1;
    assert_true(failures > 10);
    free(expected);
    nestlog_profile_free(whole);
}

static nl_profile *snapshot(void)
{
    nl_error error = {0};
    nl_profile *result = nl_capture_from(nl_capture_now(), (nl_snapshot_options){.keeps_rows = true}, &error);
    assert_int_equal(error.status, result ? NESTLOG_OK : NESTLOG_ERROR_MEMORY);
    return result;
}

TEST(a_snapshot_is_whole_or_fails)
{
    record_something_of_everything();
    assert_all_or_nothing(snapshot);
}

/* The second side has a path that the first lacks. Only the merge's own allocations may fail. */
static nl_profile *merge(void)
{
    int spared = allocations_left;
    allocations_left = -1;
    nl_profile *sides[2];
    for (int rank = 0; rank < 2; rank++) {
        stop_recording(NULL);
        start_recording(NULL);
        record_something_of_everything();
        call(rank ? "second" : "first", 50, 60);
        sides[rank] = nl_capture_from(nl_capture_now(), (nl_snapshot_options){rank, true}, &(nl_error){0});
    }
    allocations_left = spared;
    return nl_merge(sides[0], sides[1]);
}

TEST(a_merge_is_whole_or_fails)
{
    assert_all_or_nothing(merge);
}

TEST(a_name_that_found_no_memory_can_be_registered_later)
{
    int failures = 0;
    for (int i = 1000; i < 3000; i++) {
        allocations_left = 0;
        nestlog_id id = numbered_event(i);
        allocations_left = -1;
        failures += !id;
        id = id ? id : numbered_event(i);
        assert_int_not_equal(id, 0);
        assert_int_equal(numbered_event(i), id);
    }
    assert_int_not_equal(failures, 0);
}

TEST(a_path_that_finds_no_memory_leaves_its_time_to_its_parent)
{
    begin_at(0, "parent");
    nestlog_status status = NESTLOG_OK;
    nestlog_id id = 0;
    for (int i = 0; status == NESTLOG_OK && i < 10000; i++) {
        id = numbered_event(i);
        allocations_left = 0;
        status = nestlog_begin(id);
        allocations_left = -1;
        at(status == NESTLOG_OK ? 0 : 10);
        assert_int_equal(nestlog_end(id), NESTLOG_OK);
    }
    assert_int_equal(status, NESTLOG_ERROR_MEMORY);
    assert_int_equal(self_ns("parent"), 10);
    assert_non_null(nl_metadata_find(profile(), NL_WARNING_NO_MEMORY, 0));
    assert_int_equal(nestlog_begin(id), NESTLOG_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(a_snapshot_is_whole_or_fails),
        recording_test(a_merge_is_whole_or_fails),
        recording_test(a_name_that_found_no_memory_can_be_registered_later),
        recording_test(a_path_that_finds_no_memory_leaves_its_time_to_its_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What adapters share: the stack of open events, and the cache of ids. */
#include <pthread.h>

#include "adapters/shared/id_cache.h"
#include "adapters/shared/open_events.h"
#include "rawdata/nodes.h"
#include "recorder/registry.h"
#include "support.h"

TEST(an_end_goes_to_the_innermost_event_of_its_key_and_the_others_begin_again)
{
    nl_open_event(id_of("a"), 1);
    nl_open_event(id_of("b"), 2);
    nl_open_event(id_of("c"), 1);
    assert_int_equal(nl_open_count_with(1), 2);
    at(10);
    assert_true(nl_close_event(2));
    assert_false(nl_close_event(2));
    at(30);
    assert_true(nl_close_event(1));
    assert_true(nl_close_event(1));
    assert_string_equal(tree(), "a:1 a/b:1 a/b/c:1 a/c:1");
    assert_int_equal(time_ns("a/b/c"), 10);
    assert_int_equal(time_ns("a/c"), 20);
    assert_string_equal(warnings(), "");
}

TEST(past_the_limit_of_depth_ends_are_counted)
{
    for (int i = 0; i < NL_MAX_DEPTH + 5; i++)
        nl_open_event(id_of("deep"), 1);
    for (int i = 0; i < NL_MAX_DEPTH + 5; i++)
        assert_true(nl_close_event(1));
    assert_false(nl_close_event(1));
    call("after", 0, 7);
    assert_int_equal(time_ns("after"), 7);
}

TEST(past_that_limit_ends_match_even_if_the_library_has_room)
{
    nl_registry_exclude("skipped");
    for (int i = 0; i < NL_MAX_DEPTH; i++)
        nl_open_event(id_of("skipped"), 1);
    nl_open_event(id_of("a"), 2);
    nl_open_event(id_of("skipped"), 1);
    for (int i = 0; i < NL_MAX_DEPTH + 2; i++)
        assert_true(nl_close_event(1));
    nl_registry_exclude("");
    call("after", 0, 7);
    assert_string_equal(tree(), "(too deep):1 (too deep)/(too deep):1 after:1");
    assert_string_equal(warnings(), "");
}

static _Atomic int made;

static int32_t make_id(const void *key)
{
    made++;
    return *(const int32_t *)key;
}

static void *use_keys(void *cache)
{
    for (int32_t key = 0; key < 2 * NL_MOST_CACHED_IDS; key++)
        if (nl_cached_id(cache, &key, sizeof key, make_id) != key)
            return cache;
    return NULL;
}

TEST(the_cache_keeps_its_first_ids_and_no_failure)
{
    static nl_id_cache cache;
    assert_null(use_keys(&cache));
    made = 0;
    assert_null(use_keys(&cache));
    assert_int_equal(made, NL_MOST_CACHED_IDS); /* key 0, and those past the limit */
}

TEST(threads_share_a_cache)
{
    static nl_id_cache cache;
    pthread_t other;
    void *wrong;
    pthread_create(&other, NULL, use_keys, &cache);
    assert_null(use_keys(&cache));
    pthread_join(other, &wrong);
    assert_null(wrong);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(an_end_goes_to_the_innermost_event_of_its_key_and_the_others_begin_again),
        recording_test(past_the_limit_of_depth_ends_are_counted),
        recording_test(past_that_limit_ends_match_even_if_the_library_has_room),
        cmocka_unit_test(the_cache_keeps_its_first_ids_and_no_failure),
        cmocka_unit_test(threads_share_a_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What happens at each stated limit, and that memory follows paths and not calls. */
#include "support.h"

#include <stdlib.h>

#include "profile/query.h"
#include "recorder/storage/store.h"
#include "recorder/thread.h"
#include "tables/metadata.h"

/* Entries of every table, and bytes of text. */
static uint64_t recorded_size(void)
{
    nl_recording recording = {0};
    nl_lock();
    nl_store_list(&recording);
    nl_unlock();
    uint64_t size = 0;
    NL_EACH (const nl_block_view, view, recording.blocks.items, recording.blocks.count)
        size += view->count;
    free(recording.blocks.items);
    return size;
}

static void step(void)
{
    NESTLOG_SCOPE("step");
    nestlog_iteration();
    nestlog_flops(1);
}

TEST(ten_million_calls_need_no_more_memory_than_one)
{
    nestlog_set_clock(NULL, NULL);
    nestlog_id id = id_of("hot");
    call("hot", 0, 0);
    uint64_t size = recorded_size();
    for (int i = 1; i < 10000000; i++) {
        nestlog_begin(id);
        nestlog_end(id);
    }
    assert_int_equal(recorded_size(), size);
    assert_int_equal(calls("hot"), 10000000);
}

TEST(passes_amounts_and_metadata_need_no_more_memory_when_repeated)
{
    uint64_t size = 0;
    for (int i = 0; i < 10000; i++) {
        step();
        nestlog_set_metadata("step", i % 2 ? "odd" : "even");
        size = i ? size : recorded_size();
    }
    assert_int_equal(recorded_size(), size);
}

TEST(past_1024_levels_time_goes_to_the_deepest_ancestor)
{
    for (int level = 1; level <= 2000; level++)
        assert_int_equal(begin_at(level, "deep"), level <= 1024 ? NESTLOG_OK : NESTLOG_ERROR_LIMIT);
    for (int level = 2000; level >= 1; level--)
        assert_int_equal(end_at(3000, "deep"), NESTLOG_OK);
    const nl_profile *result = profile();
    assert_int_equal(nestlog_profile_nodes(result), 1025);
    assert_real_equal(nestlog_node_value(result, 1024, NESTLOG_SELF_NS, NESTLOG_SUM), 3000 - 1024);
    assert_string_equal(warnings(), "\"deep\" began more than 1024 levels deep (976 times, rank 0); "
                                    "the time went to the deepest recorded ancestor\n");
}

static nestlog_place deep_place;
static nestlog_status deep_statuses[2];

static void go_two_deeper(void)
{
    nestlog_attach(deep_place);
    deep_statuses[0] = begin_at(0, "deep");
    deep_statuses[1] = begin_at(0, "deep");
    end_at(0, "deep");
    end_at(0, "deep");
}

TEST(a_workers_depth_counts_from_the_root)
{
    for (int level = 1; level <= 1023; level++)
        begin_at(0, "deep");
    deep_place = nestlog_here();
    on_a_thread(go_two_deeper);
    assert_int_equal(deep_statuses[0], NESTLOG_OK);
    assert_int_equal(deep_statuses[1], NESTLOG_ERROR_LIMIT);
    assert_int_equal(nestlog_profile_nodes(profile()), 1025);
}

TEST(past_the_last_metric_registering_fails)
{
    char path[16];
    int count = 1; /* flops */
    do
        snprintf(path, sizeof path, "m%d", count);
    while (nestlog_counter(path, NULL) && ++count < 5000);
    assert_int_equal(count, 4096);
}

TEST(past_a_thousand_keys_metadata_is_refused)
{
    char key[16];
    nestlog_status status = NESTLOG_OK;
    int count = 0;
    for (; status == NESTLOG_OK && count < 2000; count++) {
        snprintf(key, sizeof key, "k%d", count);
        status = nestlog_set_metadata(key, "value");
    }
    assert_int_equal(status, NESTLOG_ERROR_LIMIT);
    assert_true(count > 1000);
}

static void make_too_many_loops(void)
{
    for (int i = 0; i < 65535 + 3; i++) {
        nestlog_id outer = numbered_event(i / 256), inner = numbered_event(i % 256);
        nestlog_begin(outer);
        nestlog_begin(inner);
        nestlog_iteration();
        nestlog_end(inner);
        nestlog_end(outer);
    }
}

TEST(past_65535_loops_passes_are_dropped)
{
    on_a_thread(make_too_many_loops);
    const nl_profile *result = profile();
    assert_int_equal(result->loops.count, 65535);
    uint64_t dropped = 0;
    NL_EACH (const nl_metadata, entry, result->metadata.items, result->metadata.count)
        dropped += entry->kind == NL_WARNING_TOO_MANY ? entry->count : 0;
    assert_int_equal(dropped, 3);
}

TEST(past_four_million_paths_time_goes_to_the_deepest_ancestor)
{
    nestlog_id ids[2000];
    for (int i = 0; i < 2000; i++)
        ids[i] = numbered_event(i);
    call("known", 0, 0);
    for (int outer = 0; outer < 2000; outer++) {
        nestlog_begin(ids[outer]);
        for (int inner = 0; inner < 2000; inner++) {
            nestlog_begin(ids[inner]);
            nestlog_end(ids[inner]);
        }
        nestlog_end(ids[outer]);
    }
    assert_int_equal(nl_handler_get()->tables[NL_NODES].count, 1 + 4000000);
    nestlog_reset(); /* keeps the profile small */

    assert_int_equal(begin_at(0, "known"), NESTLOG_OK);
    assert_int_equal(begin_at(10, "new"), NESTLOG_ERROR_LIMIT);
    assert_int_equal(begin_at(20, "known"), NESTLOG_ERROR_LIMIT);
    assert_int_equal(end_at(30, "known"), NESTLOG_OK);
    assert_int_equal(end_at(40, "new"), NESTLOG_OK);
    assert_int_equal(end_at(50, "known"), NESTLOG_OK);
    const nl_profile *result = profile();
    assert_int_equal(nestlog_profile_nodes(result), 2);
    assert_real_equal(nestlog_node_value(result, 1, NESTLOG_SELF_NS, NESTLOG_SUM), 50);
    assert_int_equal(nl_metadata_find(result, NL_WARNING_TOO_MANY, 0)->count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(ten_million_calls_need_no_more_memory_than_one),
        recording_test(passes_amounts_and_metadata_need_no_more_memory_when_repeated),
        recording_test(past_1024_levels_time_goes_to_the_deepest_ancestor),
        recording_test(a_workers_depth_counts_from_the_root),
        recording_test(past_the_last_metric_registering_fails),
        recording_test(past_a_thousand_keys_metadata_is_refused),
        recording_test(past_65535_loops_passes_are_dropped),
        recording_test(past_four_million_paths_time_goes_to_the_deepest_ancestor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

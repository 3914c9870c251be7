/* What holds for every table, whichever there are. A new one must be given something to hold
 * in record_everything, or the first test fails. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

#include "rawdata/mpi_calls.h"
#include "readers/read.h"
#include "recorder/capture.h"
#include "recorder/process.h"
#include "recorder/storage/store.h"
#include "recorder/thread.h"
#include "tables/timeline.h"
#include "tables/types.h"
#include "transform/detail_policy.h"
#include "transform/merge.h"
#include "transform/one_rank.h"
#include "transform/prune.h"
#include "transform/renumber.h"

static void on_the_worker(void)
{
    call("kernel", 30000000, 31000000);
}

static void record_everything(int rank, int size)
{
    static nl_recorded_pending *pending;
    nl_lock();
    pending = pending ? pending : nl_store_single(NL_PENDING, 0);
    nl_unlock();
    nl_store_publish_single(pending, 0);
    const uint64_t ms = 1000000;
    nestlog_set_metadata("grid", "fine");
    nl_capture_timeline(0, 0, "");
    begin_at(0, "[solve]");
    for (int pass = 0; pass < 2; pass++) {
        nestlog_iteration();
        begin_at(10 * ms * pass, "step");
        nestlog_flops(size);
        nestlog_add(nestlog_gauge("held", NULL), size + pass);
        end_at(ms * (10 * pass + size + pass), "step");
    }
    on_a_thread(on_the_worker);
    nestlog_counter(nl_traffic_paths[NL_BYTES_SENT], "B");
    nestlog_begin(id_of("send"));
    nestlog_private_message(rank, 8 * size);
    nestlog_private_end_call(id_of("send"), &(nl_moved){.amounts[NL_BYTES_SENT] = 8 * size});
    pending->slots[0] = (nl_pending){.kind = NL_PENDING_RECEIVE, .peer = NL_ANY, .tag = size, .members.count = 2};
    nestlog_id writing = nestlog_register(NESTLOG_EVENT, "write()", SIZE_MAX, NL_FILE_CATEGORY);
    nestlog_begin(writing);
    at(32 * ms + size);
    nestlog_private_end_file_call(writing, nestlog_private_file_row("/out/u.7"), NL_FILE_WRITE, size);
    nl_found team;
    nl_handler_entry(nl_this_handler, NL_TEAMS, &(nl_recorded_team){.key = nl_pair(nl_this_handler->top->index, 0)}, 0,
                     &team);
    nl_recorded_team *regions = team.entry;
    regions->regions = regions->most_threads = regions->ticks[NL_TEAM_WAIT] = regions->own_wait_ticks = 1 + size;
    begin_at(40 * ms, "open");
    sample_here(size, NULL);
    at(50 * ms);
}

static nl_profile *rank_in_detail(int rank, int size, bool keeps_rows)
{
    record_everything(rank, size);
    nl_snapshot_options options = {.rank = rank, .keeps_rows = keeps_rows, .is_recovered = true};
    nl_recording recording = nl_capture_now();
    recording.core_use = (nl_core_use){.cpu_ns = 100 * size, .queue_ns = size};
    recording.memory_use = (nl_memory_use){.peak_bytes = 4096 * size, .limit_bytes = 1 << 20};
    nl_profile *own = nl_capture_from(recording, options, &(nl_error){0});
    NL_EACH (nl_sample_totals, totals, own->sample_totals.items, own->sample_totals.count)
        totals->resident_sum = totals->resident_max = 4096 * size; /* in place of this process's, which changes */
    stop_recording(NULL);
    start_recording(NULL);
    return own;
}

static nl_profile *rank_of_size(int rank, int size)
{
    return rank_in_detail(rank, size, true);
}

static nl_profile *two_ranks(int first, int second)
{
    return nl_merge(rank_of_size(first, 2), rank_of_size(second, 5));
}

/* The XML shows what a table holds, and the counts what it might fail to write. Frees both. */
static void assert_same(nl_profile *actual, nl_profile *expected)
{
    char *left = written(actual, "xml"), *right = written(expected, "xml");
    assert_string_equal(left, right);
#define BOTH_OR_NEITHER(type, array) assert_int_equal(!actual->array.count, !expected->array.count);
    NL_PROFILE_ARRAYS(BOTH_OR_NEITHER)
    free(left);
    free(right);
    nestlog_profile_free(actual);
    nestlog_profile_free(expected);
}

TEST(a_snapshot_fills_every_array_and_a_merge_keeps_it)
{
    nl_profile *both = two_ranks(0, 1);
#define IS_FILLED(type, array) assert_int_not_equal(both->array.count, 0);
    NL_PROFILE_ARRAYS(IS_FILLED)
    nestlog_profile_free(both);
}

TEST(a_copy_loses_nothing)
{
    nl_profile *both = two_ranks(3, 8);
    assert_same(nl_prune(both, (nl_selection){0}), both);
}

TEST(writing_and_reading_loses_nothing)
{
    nl_profile *both = two_ranks(3, 8);
    char *text = written(both, "xml");
    FILE *file = fmemopen(text, strlen(text), "r");
    assert_same(nl_read_stream(file, "written", (nl_read_options){0}, &(nl_error){0}), both);
    fclose(file);
    free(text);
}

TEST(renumbering_gives_what_other_ranks_would_have_recorded)
{
    nl_profile *both = two_ranks(3, 8);
    assert_true(nl_renumber(both, 20));
    assert_same(both, two_ranks(20, 21));
}

TEST(one_rank_of_a_merge_owes_nothing_to_the_other)
{
    nl_profile *both = two_ranks(3, 8), *alone = rank_of_size(8, 5);
    assert_int_equal(alone->sample_totals.count, both->sample_totals.count);
    memcpy(alone->sample_totals.items, both->sample_totals.items,
           both->sample_totals.count * sizeof(nl_sample_totals)); /* which stay whole */
    assert_same(nl_one_rank(both, 8), nl_one_rank(alone, 8));
    nestlog_profile_free(both);
    nestlog_profile_free(alone);
}

TEST(a_rank_that_stands_out_no_more_leaves_what_it_would_have_without_detail)
{
    nl_profile *offered = NULL, *chosen = NULL;
    for (int rank = 0; rank < NL_MOST_WORK_KEPT + 2 + NL_LEAST_WORK_KEPT; rank++) {
        bool stands_out = rank < NL_MOST_WORK_KEPT || rank >= NL_MOST_WORK_KEPT + 2; /* their work is equal */
        nl_profile *own = rank_in_detail(rank, 1 + rank, true), *other = rank_in_detail(rank, 1 + rank, stands_out);
        nl_outlier_ranks_offer(own);
        offered = offered ? nl_merge(offered, own) : own;
        chosen = chosen ? nl_merge(chosen, other) : other;
    }
    assert_same(offered, chosen);
}

static nl_profile *folded(nl_profile *whole)
{
    nl_profile *top = nl_prune(whole, (nl_selection){.levels = 2});
    nestlog_profile_free(whole);
    return top;
}

TEST(folding_before_a_merge_gives_the_same_figures_as_after_it)
{
    nl_profile *before = nl_merge(folded(rank_of_size(0, 2)), folded(rank_of_size(1, 5)));
    nl_profile *after = folded(two_ranks(0, 1));
    static const char *const formats[] = {"csv", "ranks-csv", "folded"};
    for (size_t i = 0; i < NL_COUNT(formats); i++) {
        char *left = written(before, formats[i]), *right = written(after, formats[i]);
        assert_string_equal(left, right);
        free(left);
        free(right);
    }
    assert_real_equal(nestlog_node_metric(after, nestlog_profile_find(after, "solve/other"), "flops", NESTLOG_SUM), 14);
    nestlog_profile_free(before);
    nestlog_profile_free(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(a_snapshot_fills_every_array_and_a_merge_keeps_it),
        recording_test(a_copy_loses_nothing),
        recording_test(writing_and_reading_loses_nothing),
        recording_test(renumbering_gives_what_other_ranks_would_have_recorded),
        recording_test(one_rank_of_a_merge_owes_nothing_to_the_other),
        recording_test(a_rank_that_stands_out_no_more_leaves_what_it_would_have_without_detail),
        recording_test(folding_before_a_merge_gives_the_same_figures_as_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

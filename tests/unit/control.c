/* Pause, reset, and the clock. */
#include "support.h"

#include <time.h>

TEST(paused_time_stays_in_the_open_event)
{
    begin_at(0, "solve");
    nestlog_pause();
    assert_int_equal(begin_at(10, "sweep"), NESTLOG_OK);
    assert_int_equal(end_at(40, "sweep"), NESTLOG_OK);
    nestlog_resume();
    end_at(100, "solve");
    assert_string_equal(tree(), "solve:1");
    assert_int_equal(self_ns("solve"), 100);
}

TEST(pauses_nest)
{
    nestlog_pause();
    nestlog_pause();
    nestlog_resume();
    call("hidden", 0, 1);
    nestlog_resume();
    call("seen", 1, 2);
    assert_string_equal(tree(), "seen:1");
}

TEST(an_event_begun_before_a_pause_may_end_in_it)
{
    begin_at(0, "solve");
    nestlog_pause();
    assert_int_equal(end_at(10, "solve"), NESTLOG_OK);
    at(50);
    assert_int_equal(time_ns("solve"), 10);
}

TEST(an_event_begun_in_a_pause_hands_its_children_to_its_parent)
{
    nestlog_pause();
    begin_at(0, "hidden");
    nestlog_resume();
    call("child", 1, 2);
    assert_int_equal(end_at(3, "hidden"), NESTLOG_OK);
    assert_string_equal(tree(), "child:1");
}

TEST(ends_must_still_match_in_a_pause)
{
    nestlog_pause();
    assert_int_equal(end_at(0, "never begun"), NESTLOG_ERROR_NESTING);
}

static void work(void)
{
    call("work", 0, 1);
}

TEST(a_pause_is_for_its_thread_alone)
{
    nestlog_pause();
    on_a_thread(work);
    assert_string_equal(tree(), "work:1");
}

TEST(a_reset_forgets_calls_amounts_and_mistakes)
{
    call("warm-up", 0, 10);
    nestlog_flops(5);
    nestlog_resume();
    nestlog_reset();
    at(25);
    assert_string_equal(tree(), "");
    assert_string_equal(warnings(), "");
    assert_real_equal(amount(ROOT, "flops"), 0);
    assert_int_equal(time_ns(ROOT), 15);
}

TEST(a_reset_restarts_open_events)
{
    call("step", 0, 100);
    begin_at(100, "step");
    at(150);
    nestlog_reset();
    assert_int_equal(end_at(157, "step"), NESTLOG_OK);
    assert_string_equal(tree(), "step:1");
    assert_real_equal(value("step", NESTLOG_CALL_NS, NESTLOG_MAX), 7);
}

TEST(a_reset_forgets_what_other_threads_recorded)
{
    on_a_thread(work);
    nestlog_reset();
    assert_string_equal(tree(), "");
    on_a_thread(work);
    assert_string_equal(tree(), "work:1");
}

static void reset(void)
{
    nestlog_reset();
}

TEST(a_reset_on_another_thread_restarts_this_ones_events)
{
    begin_at(0, "step");
    at(100);
    on_a_thread(reset);
    end_at(107, "step");
    assert_int_equal(time_ns("step"), 7);
}

TEST(a_step_backwards_counts_as_zero)
{
    call("step", 100, 40);
    call("step", 40, 45);
    assert_int_equal(time_ns("step"), 5);
}

TEST(self_time_is_never_negative)
{
    begin_at(0, "solve");
    call("sweep", 0, 100);
    end_at(30, "solve");
    assert_int_equal(self_ns("solve"), 0);
    assert_int_equal(time_ns("solve"), 100);
}

TEST(a_clock_may_wrap_around)
{
    call("step", UINT64_MAX - 2, 4);
    assert_int_equal(time_ns("step"), 7);
}

TEST(the_clock_cannot_be_set_inside_an_event)
{
    begin_at(0, "step");
    assert_int_equal(nestlog_set_clock(NULL, NULL), NESTLOG_ERROR_STATE);
    end_at(10, "step");
    assert_int_equal(time_ns("step"), 10);
}

static uint64_t read_context(void *now_ns)
{
    return *(uint64_t *)now_ns;
}

TEST(setting_the_clock_starts_again_by_the_new_one)
{
    static uint64_t now_ns = 5000;
    call("step", 0, 10);
    assert_int_equal(nestlog_set_clock(read_context, &now_ns), NESTLOG_OK);
    now_ns += 3;
    assert_string_equal(tree(), "");
    assert_int_equal(time_ns(ROOT), 3);
}

static uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Between two brackets that any delay widens alike, so a busy machine cannot fail it. */
TEST(the_default_clock_gives_nanoseconds)
{
    nestlog_set_clock(NULL, NULL);
    uint64_t before = monotonic_ns();
    nestlog_begin(id_of("step"));
    uint64_t begun = monotonic_ns(), ending;
    while ((ending = monotonic_ns()) < begun + 5000000)
        continue;
    nestlog_end(id_of("step"));
    uint64_t after = monotonic_ns();
    assert_in_range(time_ns("step"), (ending - begun) * 95 / 100, (after - before) * 105 / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(paused_time_stays_in_the_open_event),
        recording_test(pauses_nest),
        recording_test(an_event_begun_before_a_pause_may_end_in_it),
        recording_test(an_event_begun_in_a_pause_hands_its_children_to_its_parent),
        recording_test(ends_must_still_match_in_a_pause),
        recording_test(a_pause_is_for_its_thread_alone),
        recording_test(a_reset_forgets_calls_amounts_and_mistakes),
        recording_test(a_reset_restarts_open_events),
        recording_test(a_reset_forgets_what_other_threads_recorded),
        recording_test(a_reset_on_another_thread_restarts_this_ones_events),
        recording_test(a_step_backwards_counts_as_zero),
        recording_test(self_time_is_never_negative),
        recording_test(a_clock_may_wrap_around),
        recording_test(the_clock_cannot_be_set_inside_an_event),
        recording_test(setting_the_clock_starts_again_by_the_new_one),
        recording_test(the_default_clock_gives_nanoseconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

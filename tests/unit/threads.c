/* Where workers' events go, and what becomes of their handlers. */
#include "support.h"

#include <pthread.h>
#include <stdatomic.h>

#include "recorder/handler.h"

static nestlog_place place;
static nestlog_status status;

static void kernel(void)
{
    call("kernel", 0, 10);
}

static void attached_kernel(void)
{
    status = nestlog_attach(place);
    kernel();
}

TEST(a_workers_events_go_under_the_main_threads_stage)
{
    begin_at(0, "[solve]");
    begin_at(0, "assemble");
    on_a_thread(kernel);
    assert_string_equal(tree(), "[solve]:1 [solve]/assemble:1 [solve]/kernel:1");
}

TEST(an_attached_workers_events_go_under_its_place)
{
    begin_at(0, "assemble");
    place = nestlog_here();
    on_a_thread(attached_kernel);
    assert_string_equal(tree(), "assemble:1 assemble/kernel:1");
}

TEST(time_is_the_main_threads_and_thread_time_everyones)
{
    begin_at(0, "assemble");
    place = nestlog_here();
    on_a_thread(attached_kernel);
    attached_kernel();
    end_at(15, "assemble");
    assert_int_equal(time_ns("assemble"), 15);
    assert_int_equal(self_ns("assemble"), 5);
    assert_real_equal(value("assemble", NESTLOG_THREAD_TIME_NS, NESTLOG_SUM), 25);
    assert_int_equal(node_at("assemble/kernel")->most_threads, 2);
}

TEST(a_place_outlives_its_event_and_a_reset)
{
    begin_at(0, "assemble");
    place = nestlog_here();
    end_at(0, "assemble");
    nestlog_reset();
    on_a_thread(attached_kernel);
    assert_string_equal(tree(), "assemble:0 assemble/kernel:1");
}

TEST(attaching_does_nothing_on_the_main_thread)
{
    begin_at(0, "assemble");
    place = nestlog_here();
    end_at(0, "assemble");
    attached_kernel();
    assert_string_equal(tree(), "assemble:1 kernel:1");
}

static void attach_and_detach(void)
{
    attached_kernel();
    nestlog_attach(0);
    kernel();
}

TEST(attaching_to_no_place_returns_to_the_stage)
{
    begin_at(0, "assemble");
    place = nestlog_here();
    on_a_thread(attach_and_detach);
    assert_string_equal(tree(), "assemble:1 assemble/kernel:1 kernel:1");
}

TEST(a_thread_does_not_inherit_the_place_of_an_ended_one)
{
    begin_at(0, "assemble");
    place = nestlog_here();
    on_a_thread(attached_kernel);
    on_a_thread(kernel);
    assert_string_equal(tree(), "assemble:1 assemble/kernel:1 kernel:1");
}

static void lead_a_team(void)
{
    begin_at(0, "task");
    place = nestlog_here();
    on_a_thread(attached_kernel);
    end_at(10, "task");
}

TEST(a_worker_may_attach_to_another_workers_place)
{
    begin_at(0, "[solve]");
    on_a_thread(lead_a_team);
    assert_string_equal(tree(), "[solve]:1 [solve]/task:1 [solve]/task/kernel:1");
}

static void attach_inside_an_event(void)
{
    begin_at(0, "task");
    attached_kernel();
    end_at(10, "task");
    kernel();
}

TEST(a_new_place_waits_for_open_events_to_end)
{
    begin_at(0, "assemble");
    place = nestlog_here();
    on_a_thread(attach_inside_an_event);
    assert_string_equal(tree(), "assemble:1 assemble/kernel:1 task:1 task/kernel:1");
}

TEST(a_made_up_place_is_refused)
{
    const nestlog_place made_up[] = {1, nestlog_here() + 1000000, UINT64_MAX};
    for (size_t i = 0; i < NL_COUNT(made_up); i++) {
        place = made_up[i];
        on_a_thread(attached_kernel);
        assert_int_equal(status, NESTLOG_ERROR_ARGUMENT);
    }
    assert_string_equal(tree(), "kernel:3");
}

static void count_flops(void)
{
    nestlog_attach(place);
    nestlog_flops(7);
}

TEST(a_workers_amount_outside_any_event_goes_to_its_place)
{
    begin_at(0, "assemble");
    place = nestlog_here();
    on_a_thread(count_flops);
    assert_real_equal(amount("assemble", "flops"), 7);
}

static void leave_open(void)
{
    begin_at(0, "task");
    nestlog_pause();
    at(10);
}

TEST(the_end_of_a_thread_closes_its_events_and_its_pause)
{
    on_a_thread(leave_open);
    on_a_thread(kernel);
    at(100);
    assert_string_equal(tree(), "kernel:1 task:1");
    assert_real_equal(value("task", NESTLOG_THREAD_TIME_NS, NESTLOG_SUM), 10);
    assert_string_equal(warnings(),
                        "a thread ended while \"task\" was still open (once, rank 0); it was closed then\n");
}

static void set_the_clock(void)
{
    status = nestlog_set_clock(NULL, NULL);
}

TEST(the_clock_cannot_be_set_while_another_thread_is_in_an_event)
{
    begin_at(0, "step");
    on_a_thread(set_the_clock);
    assert_int_equal(status, NESTLOG_ERROR_STATE);
}

static int count_handlers(void)
{
    int count = 0;
    for (const nl_handler *handler = nl_handler_first(); handler; handler = handler->next)
        count++;
    return count;
}

TEST(ten_thousand_threads_in_turn_share_one_handler)
{
    on_a_thread(kernel);
    int handlers = count_handlers();
    for (int i = 1; i < 10000; i++)
        on_a_thread(kernel);
    assert_int_equal(count_handlers(), handlers);
    assert_int_equal(calls("kernel"), 10000);
}

enum { WORKERS = 4, NAMES = 2000 };
static nestlog_id ids_seen[WORKERS][NAMES];
static atomic_int busy_workers;

static void *register_and_record(void *seen)
{
    for (int i = 0; i < NAMES; i++) {
        nestlog_id id = ((nestlog_id *)seen)[i] = numbered_event(i);
        NESTLOG_SCOPE("task");
        nestlog_iteration();
        nestlog_begin(id);
        nestlog_add(nestlog_counter("items", NULL), 1);
        nestlog_end(id);
        nestlog_set_metadata("latest", "item");
    }
    busy_workers--;
    return NULL;
}

/* On the default clock, so that the fast paths are among those that race. */
static void run_workers_beside(void (*meanwhile)(void))
{
    pthread_t workers[WORKERS];
    nestlog_set_clock(NULL, NULL);
    busy_workers = WORKERS;
    for (int i = 0; i < WORKERS; i++)
        assert_int_equal(pthread_create(&workers[i], NULL, register_and_record, ids_seen[i]), 0);
    do
        meanwhile();
    while (busy_workers);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
}

static void take_a_profile(void)
{
    profile();
}

TEST(threads_register_and_record_while_profiles_are_taken)
{
    run_workers_beside(take_a_profile);
    for (int i = 1; i < WORKERS; i++)
        assert_memory_equal(ids_seen[i], ids_seen[0], sizeof ids_seen[0]);
    assert_int_equal(calls("task"), WORKERS * NAMES);
    assert_real_equal(amount("task", "items"), WORKERS * NAMES);
}

static void change_stage_and_reset(void)
{
    call("[phase]", 0, 0);
    nestlog_reset();
    profile();
}

TEST(stages_and_resets_beside_busy_workers_unbalance_nothing)
{
    run_workers_beside(change_stage_and_reset);
    assert_string_equal(warnings(), "");
}

static uint64_t elapsed;

static void kernel_and_its_time(void)
{
    kernel();
    elapsed = nestlog_elapsed_ns(id_of("kernel"));
}

TEST(the_time_so_far_leaves_out_that_of_threads_that_have_ended)
{
    on_a_thread(kernel);
    on_a_thread(kernel_and_its_time);
    assert_int_equal(elapsed, 10);
    nestlog_reset();
    on_a_thread(kernel_and_its_time);
    assert_int_equal(elapsed, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(the_time_so_far_leaves_out_that_of_threads_that_have_ended),
        recording_test(a_workers_events_go_under_the_main_threads_stage),
        recording_test(an_attached_workers_events_go_under_its_place),
        recording_test(time_is_the_main_threads_and_thread_time_everyones),
        recording_test(a_place_outlives_its_event_and_a_reset),
        recording_test(attaching_does_nothing_on_the_main_thread),
        recording_test(attaching_to_no_place_returns_to_the_stage),
        recording_test(a_thread_does_not_inherit_the_place_of_an_ended_one),
        recording_test(a_worker_may_attach_to_another_workers_place),
        recording_test(a_new_place_waits_for_open_events_to_end),
        recording_test(a_made_up_place_is_refused),
        recording_test(a_workers_amount_outside_any_event_goes_to_its_place),
        recording_test(the_end_of_a_thread_closes_its_events_and_its_pause),
        recording_test(the_clock_cannot_be_set_while_another_thread_is_in_an_event),
        recording_test(ten_thousand_threads_in_turn_share_one_handler),
        recording_test(threads_register_and_record_while_profiles_are_taken),
        recording_test(stages_and_resets_beside_busy_workers_unbalance_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

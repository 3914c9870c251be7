/* Begins and ends that are in order. */
#include "support.h"

TEST(self_time_leaves_out_children)
{
    begin_at(0, "solve");
    call("sweep", 10, 40);
    end_at(100, "solve");
    assert_int_equal(time_ns("solve"), 100);
    assert_int_equal(self_ns("solve"), 70);
}

TEST(an_event_has_a_node_under_each_caller)
{
    call("halo", 0, 1);
    begin_at(1, "solve");
    call("halo", 1, 2);
    call("halo", 2, 3);
    end_at(3, "solve");
    assert_string_equal(tree(), "halo:1 solve:1 solve/halo:2");
}

TEST(stages_and_events_nest_in_each_other)
{
    begin_at(0, "run");
    begin_at(0, "[solve]");
    call("solve", 0, 1);
    end_at(1, "[solve]");
    end_at(1, "run");
    assert_string_equal(tree(), "run:1 run/[solve]:1 run/[solve]/solve:1");
}

TEST(siblings_are_in_order_of_kind_and_name)
{
    call("[a]", 0, 1);
    call("z", 1, 2);
    call("B", 2, 3);
    call("a", 3, 4);
    assert_string_equal(tree(), "B:1 a:1 z:1 [a]:1");
}

TEST(recursion_makes_a_child_at_each_level)
{
    for (int level = 0; level < 3; level++)
        begin_at(10 * level, "cycle");
    for (int level = 0; level < 3; level++)
        end_at(30, "cycle");
    assert_int_equal(time_ns("cycle"), 30);
    assert_int_equal(time_ns("cycle/cycle"), 20);
    assert_int_equal(time_ns("cycle/cycle/cycle"), 10);
}

TEST(the_root_holds_the_time_between_events)
{
    call("step", 10, 30);
    at(100);
    assert_int_equal(time_ns(ROOT), 100);
    assert_int_equal(self_ns(ROOT), 80);
}

TEST(an_open_event_counts_so_far_as_one_call)
{
    call("step", 0, 10);
    begin_at(20, "step");
    at(50);
    assert_int_equal(time_ns("step"), 40);
    assert_int_equal(calls("step"), 2);
    assert_int_equal(node_at("step")->open_ranks.count, 1);
}

TEST(a_profile_leaves_an_open_event_as_it_was)
{
    begin_at(0, "step");
    at(50);
    profile();
    end_at(70, "step");
    assert_int_equal(time_ns("step"), 70);
    assert_int_equal(calls("step"), 1);
    assert_int_equal(node_at("step")->open_ranks.count, 0);
}

static int leave_early(int is_early)
{
    NESTLOG_SCOPE("outer");
    if (is_early)
        return 1;
    NESTLOG_SCOPE("inner");
    return 0;
}

TEST(a_scope_ends_however_its_block_is_left)
{
    leave_early(1);
    leave_early(0);
    assert_string_equal(tree(), "outer:2 outer/inner:1");
    assert_string_equal(warnings(), "");
}

TEST(time_outside_mpi_leaves_out_the_reserved_categories)
{
    nestlog_register(NESTLOG_EVENT, "send", 4, "mpi");
    nestlog_register(NESTLOG_EVENT, "idle", 4, "wait");
    nestlog_register(NESTLOG_EVENT, "write", 5, "io");
    call("send", 0, 1);
    call("idle", 1, 11);
    call("write", 11, 111);
    assert_real_equal(value(ROOT, NESTLOG_OUTSIDE_MPI_NS, NESTLOG_SUM), 100);
}

TEST(elapsed_time_covers_all_paths_and_the_open_call)
{
    call("halo", 0, 1);
    begin_at(1, "solve");
    call("halo", 10, 30);
    begin_at(100, "halo");
    at(400);
    assert_int_equal(nestlog_elapsed_ns(id_of("halo")), 321);
}

TEST(elapsed_time_counts_recursion_once)
{
    begin_at(0, "cycle");
    begin_at(1, "coarse");
    call("cycle", 2, 5);
    end_at(6, "coarse");
    end_at(10, "cycle");
    assert_int_equal(nestlog_elapsed_ns(id_of("cycle")), 10);
}

TEST(elapsed_time_of_no_event_is_zero)
{
    call("step", 0, 10);
    assert_int_equal(nestlog_elapsed_ns(0), 0);
    assert_int_equal(nestlog_elapsed_ns(id_of("never begun")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(self_time_leaves_out_children),
        recording_test(an_event_has_a_node_under_each_caller),
        recording_test(stages_and_events_nest_in_each_other),
        recording_test(siblings_are_in_order_of_kind_and_name),
        recording_test(recursion_makes_a_child_at_each_level),
        recording_test(the_root_holds_the_time_between_events),
        recording_test(an_open_event_counts_so_far_as_one_call),
        recording_test(a_profile_leaves_an_open_event_as_it_was),
        recording_test(a_scope_ends_however_its_block_is_left),
        recording_test(time_outside_mpi_leaves_out_the_reserved_categories),
        recording_test(elapsed_time_covers_all_paths_and_the_open_call),
        recording_test(elapsed_time_counts_recursion_once),
        recording_test(elapsed_time_of_no_event_is_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

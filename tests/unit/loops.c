/* Passes and routes. */
#include "tables/loops.h"
#include "support.h"

#include <stdlib.h>

static const nl_profile *taken;

static const nl_loop *loop_at(const char *path)
{
    taken = profile();
    const nl_loop *loop = nl_node_loop(taken, &taken->nodes.items[nestlog_profile_find(taken, path)]);
    assert_non_null(loop);
    return loop;
}

/* As "2:a 1:a+b". */
static void assert_routes(const char *path, const char *expected)
{
    nl_string text = {0};
    const nl_loop *loop = loop_at(path);
    NL_EACH_IN (nl_route, route, taken->routes, loop->routes) {
        nl_string_format(&text, "%s%d:", text.count ? " " : "", (int)route->passes);
        for (uint32_t i = 0; i < route->children.count; i++)
            nl_string_format(
                &text, "%s%s", i ? "+" : "",
                nl_text_of(taken, taken->names.items[taken->route_names.items[route->children.first + i]].text));
    }
    assert_string_equal(nl_string_text(&text), expected);
    free(text.items);
}

static void pass_at(uint64_t ns)
{
    at(ns);
    nestlog_iteration();
}

TEST(passes_are_counted_in_all_and_in_the_longest_call)
{
    for (int passes = 5; passes >= 0; passes--) {
        begin_at(0, "cg");
        for (int i = 0; i < passes; i++)
            nestlog_iteration();
        end_at(0, "cg");
    }
    assert_int_equal(loop_at("cg")->passes, 15);
    assert_int_equal(loop_at("cg")->most_passes, 5);
}

TEST(a_pass_lasts_until_the_next_or_the_end)
{
    begin_at(0, "cg");
    pass_at(100);
    pass_at(103);
    pass_at(110);
    end_at(130, "cg");
    const nl_loop *loop = loop_at("cg");
    assert_int_equal(loop->pass_min_ns, 3);
    assert_int_equal(loop->pass_max_ns, 20);
    assert_int_equal(loop->time_ns, 30);
}

TEST(a_route_is_the_set_of_children_that_ran)
{
    begin_at(0, "steps");
    call("before the first pass", 0, 0);
    for (const char *const *body = (const char *[]){"ab", "ba", "aab", "a", "", NULL}; *body; body++) {
        nestlog_iteration();
        for (const char *child = *body; *child; child++)
            call((char[]){*child, '\0'}, 0, 0);
    }
    end_at(0, "steps");
    assert_routes("steps", "1: 1:a 3:a+b");
}

TEST(an_inner_loop_has_its_own_passes_and_routes)
{
    begin_at(0, "outer");
    nestlog_iteration();
    begin_at(0, "inner");
    for (int i = 0; i < 3; i++) {
        nestlog_iteration();
        call("sweep", 0, 0);
    }
    end_at(0, "inner");
    end_at(0, "outer");
    assert_routes("outer", "1:inner");
    assert_routes("outer/inner", "3:sweep");
}

TEST(a_crossed_end_ends_the_pass)
{
    begin_at(0, "outer");
    begin_at(0, "cg");
    pass_at(1);
    end_at(5, "outer");
    at(100);
    assert_int_equal(loop_at("outer/cg")->time_ns, 4);
}

TEST(iterations_are_dropped_in_a_pause)
{
    begin_at(0, "cg");
    nestlog_iteration();
    nestlog_pause();
    nestlog_iteration();
    assert_int_equal(loop_at("cg")->passes, 1);
}

TEST(a_reset_restarts_the_pass_under_way_with_its_open_child)
{
    begin_at(0, "cg");
    pass_at(0);
    pass_at(100);
    call("done", 100, 101);
    begin_at(101, "sweep");
    at(200);
    nestlog_reset();
    end_at(205, "sweep");
    end_at(207, "cg");
    assert_int_equal(loop_at("cg")->time_ns, 7);
    assert_routes("cg", "1:sweep");
}

TEST(past_32_routes_passes_are_still_counted)
{
    begin_at(0, "varied");
    for (int i = 0; i < 100; i++) {
        nestlog_iteration();
        nestlog_begin(numbered_event(i));
        nestlog_end(numbered_event(i));
    }
    end_at(0, "varied");
    assert_int_equal(loop_at("varied")->passes, 100);
    assert_int_equal(loop_at("varied")->routes.count, 32);
}

TEST(a_pass_with_more_than_63_children_has_no_route)
{
    begin_at(0, "wide");
    for (int children = 63; children <= 64; children++) {
        nestlog_iteration();
        for (int i = 0; i < children; i++) {
            nestlog_begin(numbered_event(i));
            nestlog_end(numbered_event(i));
        }
    }
    const nl_loop *loop = loop_at("wide");
    assert_int_equal(loop->passes, 2);
    assert_int_equal(loop->routes.count, 1);
    assert_int_equal(taken->routes.items[loop->routes.first].children.count, 63);
}

/* Last, because the root's pass never ends. */
TEST(the_root_may_be_a_loop_and_its_open_pass_counts)
{
    pass_at(0);
    pass_at(10);
    call("a", 10, 11);
    at(50);
    assert_int_equal(loop_at(ROOT)->pass_max_ns, 40);
    assert_routes(ROOT, "1: 1:a");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(passes_are_counted_in_all_and_in_the_longest_call),
        recording_test(a_pass_lasts_until_the_next_or_the_end),
        recording_test(a_route_is_the_set_of_children_that_ran),
        recording_test(an_inner_loop_has_its_own_passes_and_routes),
        recording_test(a_crossed_end_ends_the_pass),
        recording_test(iterations_are_dropped_in_a_pause),
        recording_test(a_reset_restarts_the_pass_under_way_with_its_open_child),
        recording_test(past_32_routes_passes_are_still_counted),
        recording_test(a_pass_with_more_than_63_children_has_no_route),
        recording_test(the_root_may_be_a_loop_and_its_open_pass_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

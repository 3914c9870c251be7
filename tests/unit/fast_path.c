/* The same random calls are made on the fast paths and on the slow ones. On a driven clock the two profiles must be the
 * same to the byte, and on the cycle counter in all that is not a time. */
#include "support.h"

#include <math.h>
#include <stdlib.h>

#include "recorder/thread.h"
#include "tables/amounts.h"
#include "tables/loops.h"

enum { SEEDS = 200, STEPS = 400, METRICS = 10 };

static uint64_t seed;
static nl_string trace;
static bool is_kept_slow;
static int plain_steps; /* those at which a fast path was free to run */

static void one_step(nestlog_id *open, uint32_t *depth, const nestlog_metric *metrics, nestlog_place *place)
{
    static const char *const names[] = {"a", "b", "c", "[s]"};
    nestlog_id id = id_of(names[random_below(&seed, NL_COUNT(names))]);
    uint32_t choice = random_below(&seed, 200);
    nestlog_status status = NESTLOG_OK;
    at(driven_clock(NULL) + random_below(&seed, 1000));
    if (is_kept_slow)
        nl_this_handler->begin_epoch = nl_this_handler->end_epoch = nl_this_handler->any_clock_epoch = 0;
    plain_steps += nl_this_handler->any_clock_epoch == nl_epoch;
    if (choice < 70 && *depth < 3)
        status = nestlog_begin(open[(*depth)++] = id);
    else if (choice < 140 && *depth)
        status = nestlog_end(open[--*depth]);
    else if (choice < 180)
        nestlog_add(metrics[random_below(&seed, METRICS)], choice == 179 ? NAN : (double)choice);
    else if (choice < 188)
        nestlog_iteration();
    else if (choice < 192)
        status = nestlog_resume();
    else if (choice < 193)
        status = nestlog_pause();
    else if (choice < 195)
        status = nestlog_end(choice % 2 ? id : 0);
    else if (choice < 197)
        *place = nestlog_here();
    else if (choice < 199)
        status = nestlog_attach(*place);
    else
        status = nestlog_reset();
    nl_string_format(&trace, "%d", status);
}

static void random_calls(void)
{
    nestlog_metric metrics[METRICS] = {0};
    for (int i = 1; i < METRICS; i++)
        metrics[i] = (i % 3 ? nestlog_counter : nestlog_gauge)((char[]){'m', (char)('0' + i), '\0'}, NULL);
    nestlog_id open[3];
    uint32_t depth = 0;
    nestlog_place place = 0;
    nestlog_begin(id_of("all")); /* the root's passes would outlast the run */
    for (int step = 0; step < STEPS; step++) {
        one_step(open, &depth, metrics, &place);
        if (nl_this_handler->number != 0 && step == STEPS / 2)
            nestlog_end(id_of("all"));
    }
    stop_recording(NULL);
}

static void add_outcome(void)
{
    nl_string_add(&trace, tree());
    nl_string_add(&trace, warnings());
    const nl_profile *result = profile();
    NL_EACH (const nl_amount, each, result->amounts.items, result->amounts.count)
        nl_string_format(&trace, " m%u=%g", each->metric, each->over_ranks.sum);
    NL_EACH (const nl_route, route, result->routes.items, result->routes.count)
        nl_string_format(&trace, " r%u=%d", route->children.count, (int)route->passes);
}

static char *outcome(uint64_t first_seed, bool is_on_a_worker, uint64_t (*now_ns)(void *), bool is_slow)
{
    at(0);
    is_kept_slow = is_slow;
    assert_int_equal(nestlog_set_clock(now_ns, NULL), NESTLOG_OK);
    seed = first_seed;
    trace = (nl_string){0};
    if (is_on_a_worker)
        on_a_thread(random_calls);
    else
        random_calls();
    add_outcome();
    return trace.items;
}

static void compare_the_clocks(bool is_on_a_worker)
{
    if (nl_clock_default().now_ns) {
        print_message("the kernel does not trust the cycle counter here, so it is never read\n");
        skip();
    }
    for (uint64_t each = 0; each < SEEDS; each++) {
        char *slow = outcome(each, is_on_a_worker, driven_clock, true),
             *fast = outcome(each, is_on_a_worker, NULL, false);
        assert_string_equal(fast, slow);
        free(slow);
        free(fast);
    }
}

static char *whole_profile(uint64_t first_seed, bool is_on_a_worker, bool is_slow)
{
    plain_steps = 0;
    free(outcome(first_seed, is_on_a_worker, driven_clock, is_slow));
    return written(profile(), "xml");
}

TEST(on_a_driven_clock_they_agree_in_every_figure)
{
    int fast_steps = 0;
    for (uint64_t each = 0; each < SEEDS; each++) {
        free(whole_profile(each, each % 2, true)); /* so that both know the same names and paths */
        char *slow = whole_profile(each, each % 2, true);
        assert_int_equal(plain_steps, 0);
        char *fast = whole_profile(each, each % 2, false);
        fast_steps += plain_steps;
        assert_string_equal(fast, slow);
        free(slow);
        free(fast);
    }
    assert_true(fast_steps > SEEDS * STEPS / 2);
}

TEST(the_fast_paths_agree_with_the_slow_on_the_main_thread)
{
    compare_the_clocks(false);
}

TEST(the_fast_paths_agree_with_the_slow_on_a_worker)
{
    compare_the_clocks(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(on_a_driven_clock_they_agree_in_every_figure),
        recording_test(the_fast_paths_agree_with_the_slow_on_the_main_thread),
        recording_test(the_fast_paths_agree_with_the_slow_on_a_worker),
    };
    enum { SKIPPED = 77 };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return !failures && nl_clock_default().now_ns ? SKIPPED : failures;
}

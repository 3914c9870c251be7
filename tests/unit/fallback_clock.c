/* A kernel that does not keep time by the cycle counter. The linker sends the library's questions to it here. */
#include "support.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static char *clock_source;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
FILE *__wrap_fopen(const char *path, const char *mode)
{
    (void)mode;
    return clock_source && strstr(path, "clocksource") ? fmemopen(clock_source, strlen(clock_source), "r") : NULL;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    uint64_t ns = clock == CLOCK_MONOTONIC ? driven_clock(NULL) : 0;
    *now = (struct timespec){(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void check_monotonic_clock_counts(void)
{
    nestlog_set_clock(NULL, NULL);
    call("work", 999999990, 1000000020);
    call("work", 2000000000, 2000000005); /* a known path must not take the fast way to the counter */
    assert_int_equal(time_ns("work"), 35);
}

TEST(another_clock_source_means_the_monotonic_clock)
{
    clock_source = "hpet\n";
    check_monotonic_clock_counts();
}

TEST(an_unknown_clock_source_means_the_monotonic_clock)
{
    clock_source = NULL;
    check_monotonic_clock_counts();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(another_clock_source_means_the_monotonic_clock),
        recording_test(an_unknown_clock_source_means_the_monotonic_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

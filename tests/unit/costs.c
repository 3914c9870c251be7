/* What a path that was seen before must not cost. The linker sends the library's locks and allocations here. */
#include "support.h"

#include <errno.h>
#include <pthread.h>

static int costly_calls;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *items, size_t size);
int __real_pthread_mutex_lock(pthread_mutex_t *mutex);

void *__wrap_calloc(size_t count, size_t size)
{
    costly_calls++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *items, size_t size)
{
    costly_calls++;
    return __real_realloc(items, size);
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    costly_calls++;
    return __real_pthread_mutex_lock(mutex);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static nestlog_id stage;
static nestlog_metric gauge;
static nestlog_place place;
static int costs[2], errno_afterwards;

static void use_everything(void)
{
    nestlog_attach(place);
    nestlog_begin(stage);
    for (int pass = 0; pass < 3; pass++) {
        nestlog_iteration();
        NESTLOG_SCOPE("pass");
        nestlog_flops(1);
        nestlog_add(gauge, pass);
        nestlog_pause();
        nestlog_begin(stage);
        nestlog_end(stage);
        nestlog_resume();
    }
    nestlog_end(stage);
    nestlog_attach(0);
}

static void use_everything_twice(void)
{
    errno = EDOM;
    for (int round = 0; round < 2; round++) {
        costly_calls = 0;
        use_everything();
        costs[round] = costly_calls;
    }
    errno_afterwards = errno;
}

static void check_costs(bool on_a_worker)
{
    nestlog_set_clock(NULL, NULL);
    stage = id_of("[solve]");
    gauge = nestlog_gauge("held", "B");
    NESTLOG_SCOPE("outer");
    place = nestlog_here();
    if (on_a_worker)
        on_a_thread(use_everything_twice);
    else
        use_everything_twice();
    assert_true(costs[0] > 0);
    assert_int_equal(costs[1], 0);
    assert_int_equal(errno_afterwards, EDOM);
}

TEST(a_known_path_takes_no_lock_and_no_memory_on_the_main_thread)
{
    check_costs(false);
}

TEST(a_known_path_takes_no_lock_and_no_memory_on_a_worker)
{
    check_costs(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        recording_test(a_known_path_takes_no_lock_and_no_memory_on_the_main_thread),
        recording_test(a_known_path_takes_no_lock_and_no_memory_on_a_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

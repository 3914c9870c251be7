/* What the unit tests share: a clock that they drive, and short ways to record and to read back.
 * A name in brackets, "[solve]", is a stage. Paths leave out the root, whose own is "Main Stage". */
#ifndef UNIT_SUPPORT_H
#define UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <nestlog.h>

#include "viewers/outputs/viewers.h"

#define ROOT "Main Stage"

/* Starts from an empty recording at time 0, and closes what the test leaves open. */
#define recording_test(name) cmocka_unit_test_setup_teardown(name, start_recording, stop_recording)
#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_real_equal(actual, expected) assert_real_near(actual, expected, 0)
#define assert_real_near(actual, expected, tolerance) check_real(actual, expected, tolerance, __FILE__, __LINE__)
void check_real(double actual, double expected, double tolerance, const char *file, int line);

int start_recording(void **state);
int stop_recording(void **state);

uint64_t driven_clock(void *unused);
void at(uint64_t ns);
nestlog_id id_of(const char *name);
nestlog_id numbered_event(int number);
nestlog_status begin_at(uint64_t ns, const char *name);
nestlog_status end_at(uint64_t ns, const char *name);
void call(const char *name, uint64_t begin_ns, uint64_t end_ns);

/* A sample of the main thread in what is open. `stack` is outermost first and ends with NULL; without one, the stack
 * could not be unwound. */
typedef void code(void);
void sample_here(uint64_t ns, code *const *stack);
void sample_when(uint64_t at_ns, uint64_t ns, code *const *stack);
void sample_at(uint64_t anchor, uint64_t ns, code *const *stack);

/* Runs `work` on a new thread, to its end. */
void on_a_thread(void (*work)(void));

/* The same numbers for the same seed, everywhere. */
uint32_t random_below(uint64_t *seed, uint32_t limit);

/* These take a new profile. What they return lasts until the next. */
const nl_profile *profile(void);
const nl_node *node_at(const char *path);
double value(const char *path, nestlog_quantity quantity, nestlog_statistic statistic);
uint64_t time_ns(const char *path);
uint64_t self_ns(const char *path);
uint64_t calls(const char *path);
double amount(const char *path, const char *metric);

/* Every path below the root with its calls, in the profile's order: "a:2 a/b:1". */
const char *tree(void);

/* The lines that a report would print. */
const char *warnings(void);

/* What a viewer writes. The caller frees it. */
char *written(const nl_profile *source, const char *format);

#endif

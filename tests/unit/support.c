#include "support.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "profile/path.h"
#include "recorder/process.h"
#include "recorder/thread.h"
#include "sampling/sample_table.h"
#include "sampling/unwind/libraries.h"
#include "viewers/wording/warnings.h"

static _Atomic uint64_t clock_ns;
static nl_profile *latest;
static nl_string text;

void check_real(double actual, double expected, double tolerance, const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance || (isnan(actual) && isnan(expected)))
        return;
    print_error("%.17g != %.17g\n", actual, expected);
    _fail(file, line);
}

int start_recording(void **state)
{
    (void)state;
    at(0);
    return nestlog_set_clock(driven_clock, NULL) != NESTLOG_OK || !nestlog_here();
}

int stop_recording(void **state)
{
    (void)state;
    nl_handler *handler = nl_handler_get();
    while (handler->top != handler->levels)
        nestlog_end(handler->top->id);
    while (handler->pauses)
        nestlog_resume();
    memset(handler->closed_early, 0, sizeof handler->closed_early);
    return 0;
}

uint64_t driven_clock(void *unused)
{
    (void)unused;
    return clock_ns;
}

void at(uint64_t ns)
{
    clock_ns = ns;
}

nestlog_id id_of(const char *name)
{
    return *name == '[' ? nestlog_register(NESTLOG_STAGE, name + 1, strlen(name) - 2, NULL) : nestlog_event(name);
}

nestlog_id numbered_event(int number)
{
    char name[16];
    snprintf(name, sizeof name, "e%d", number);
    return nestlog_event(name);
}

nestlog_status begin_at(uint64_t ns, const char *name)
{
    at(ns);
    return nestlog_begin(id_of(name));
}

nestlog_status end_at(uint64_t ns, const char *name)
{
    at(ns);
    return nestlog_end(id_of(name));
}

void call(const char *name, uint64_t begin_ns, uint64_t end_ns)
{
    begin_at(begin_ns, name);
    end_at(end_ns, name);
}

static void *run_work(void *work)
{
    (*(void (**)(void))work)();
    return NULL;
}

void on_a_thread(void (*work)(void))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_work, (void *)&work) != 0 || pthread_join(thread, NULL) != 0)
        abort(); /* CMocka's failures cannot be raised on every thread */
}

uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*seed >> 33) % limit;
}

const nl_profile *profile(void)
{
    nestlog_profile_free(latest);
    assert_int_equal(nestlog_reduce(MPI_COMM_NULL, &latest), NESTLOG_OK);
    return latest;
}

static int64_t find(const char *path)
{
    int64_t node = nestlog_profile_find(profile(), path);
    if (node < 0)
        fail_msg("no path \"%s\" among %s", path, tree());
    return node;
}

const nl_node *node_at(const char *path)
{
    int64_t node = find(path);
    return &latest->nodes.items[node];
}

double value(const char *path, nestlog_quantity quantity, nestlog_statistic statistic)
{
    int64_t node = find(path);
    return nestlog_node_value(latest, node, quantity, statistic);
}

uint64_t time_ns(const char *path)
{
    return (uint64_t)value(path, NESTLOG_TIME_NS, NESTLOG_SUM);
}

uint64_t self_ns(const char *path)
{
    return (uint64_t)value(path, NESTLOG_SELF_NS, NESTLOG_SUM);
}

uint64_t calls(const char *path)
{
    return (uint64_t)value(path, NESTLOG_CALLS, NESTLOG_SUM);
}

double amount(const char *path, const char *metric)
{
    int64_t node = find(path);
    return nestlog_node_metric(latest, node, metric, NESTLOG_SUM);
}

const char *tree(void)
{
    nl_trail path = {0};
    nl_string_cut(&text, 0);
    for (int64_t i = 1, count = nestlog_profile_nodes(profile()); i < count; i++) {
        nl_trail_move_to(&path, latest->nodes.items[i].depth - 1, '/');
        nl_string_format(&path.text, nestlog_node_property(latest, i, NESTLOG_KIND) == NESTLOG_STAGE ? "[%s]" : "%s",
                         nestlog_node_name(latest, i));
        nl_string_format(&text, "%s%s:%.0f", i > 1 ? " " : "", nl_string_text(&path.text),
                         nestlog_node_value(latest, i, NESTLOG_CALLS, NESTLOG_SUM));
    }
    nl_trail_end(&path);
    return nl_string_text(&text);
}

const char *warnings(void)
{
    nl_string_cut(&text, 0);
    nl_warnings(&text, profile());
    return nl_string_text(&text);
}

char *written(const nl_profile *source, const char *format)
{
    char *bytes = NULL;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    assert_true(nl_viewer_named(format)->write[NL_PROFILE](file, &(nl_view){.profile = source}));
    fclose(file);
    return bytes;
}

static void add_sample(uint64_t anchor, uint64_t at_ns, uint64_t ns, code *const *stack)
{
    nl_stack_sample sample = {
        .anchor = anchor, .ns = ns, .at_ns = at_ns, .generation = nl_process.shared.generation, .is_whole = stack};
    while (stack && stack[sample.frame_count])
        sample.frame_count++;
    for (int i = 0; stack && i < sample.frame_count; i++)
        sample.frames[sample.frame_count - 1 - i] = (uintptr_t)stack[i];
    nl_libraries_refresh();
    nl_lock();
    nl_sample_table_add(&sample, 0);
    nl_unlock();
}

void sample_at(uint64_t anchor, uint64_t ns, code *const *stack)
{
    add_sample(anchor, 0, ns, stack);
}

void sample_when(uint64_t at_ns, uint64_t ns, code *const *stack)
{
    add_sample(nl_pair(NL_ANCHOR, (int32_t)nestlog_here()), at_ns, ns, stack);
}

void sample_here(uint64_t ns, code *const *stack)
{
    sample_when(0, ns, stack);
}

#include "recorder/metrics/builtin.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/launch.h"
#include "base/text.h"
#include "recorder/clock.h"
#include "recorder/metrics/amounts.h"
#include "recorder/metrics/papi.h"

/* In an array of values, PAPI's follow the kernel's. */
enum { BUILT_IN = NL_KERNEL_COUNTS };

static const struct {
    const char *path, *unit, *label, *description;
} built_in[BUILT_IN] = {
    [NL_USER_NS] = {.path = "cpu/user",
                    .unit = "ns",
                    .label = "User time",
                    .description = "Processor time spent in the program"},
    [NL_SYSTEM_NS] = {.path = "cpu/system",
                      .unit = "ns",
                      .label = "System time",
                      .description = "Processor time spent in the kernel"},
    [NL_YIELDS] = {.path = "cpu/switches/voluntary",
                   .unit = "",
                   .label = "Voluntary switches",
                   .description = "Times that the thread stopped to wait"},
    [NL_PREEMPTIONS] = {.path = "cpu/switches/involuntary",
                        .unit = "",
                        .label = "Involuntary switches",
                        .description = "Times that the thread lost its core to another"},
    [NL_MINOR_FAULTS] = {.path = "memory/faults/minor",
                         .unit = "",
                         .label = "Minor faults",
                         .description = "Page faults that needed no disk"},
    [NL_MAJOR_FAULTS] = {.path = "memory/faults/major",
                         .unit = "",
                         .label = "Major faults",
                         .description = "Page faults that waited for a disk"},
    [NL_PEAK_RESIDENT] = {.path = "memory/peak_resident",
                          .unit = "B",
                          .label = "Peak resident memory",
                          .description = "The most that the process has held in memory, in the paths where that rose"},
    [NL_RESIDENT] = {.path = "memory/resident_growth",
                     .unit = "B",
                     .label = "Resident growth",
                     .description = "What the process came to hold in memory, less what it gave back"},
    [NL_BYTES_READ] = {.path = "io/bytes_read",
                       .unit = "B",
                       .label = "Bytes read",
                       .description = "Through system calls, from files, pipes and sockets"},
    [NL_BYTES_WRITTEN] = {.path = "io/bytes_written",
                          .unit = "B",
                          .label = "Bytes written",
                          .description = "Through system calls, to files, pipes and sockets"},
};

typedef struct {
    nestlog_metric metrics[BUILT_IN + NL_MAX_PAPI_EVENTS]; /* for each value; 0 if it is not wanted */
    int papi_events[NL_MAX_PAPI_EVENTS];
    int papi_count;
} choice;

static choice chosen; /* under the process's lock */

static void complain(nl_string *complaints, const char *name, const char *reason)
{
    nl_string_format(complaints, "NESTLOG_METRICS: cannot record \"%s\": %s\n", name, reason);
}

static void choose_built_in(choice *next, const char *name, nl_string *complaints)
{
    size_t length = strlen(name);
    const char *reason = "no such metric; there are cpu, memory, io and papi/NAME";
    for (int i = 0; i < BUILT_IN; i++) {
        const char *path = built_in[i].path;
        if (strncasecmp(path, name, length) != 0 || (path[length] && path[length] != '/'))
            continue;
        if (nl_kernel_lacks(i)) {
            reason = "this system lacks its file in " NL_THREAD_FOLDER;
            continue;
        }
        next->metrics[i] = (i == NL_PEAK_RESIDENT ? nestlog_gauge : nestlog_counter)(path, built_in[i].unit);
        reason = next->metrics[i] ? NULL : nestlog_last_error();
        if (reason)
            break;
        nestlog_describe(next->metrics[i], built_in[i].label, built_in[i].description);
    }
    if (reason)
        complain(complaints, name, reason);
}

static void choose_papi(choice *next, const char *name, nl_string *complaints)
{
    if (next->papi_count == NL_MAX_PAPI_EVENTS) {
        complain(complaints, name, "the limit is 16 PAPI events");
        return;
    }
    nl_papi_event event;
    const char *reason = nl_papi_find(strchr(name, '/') + 1, next->papi_events, next->papi_count, &event);
    if (reason) {
        complain(complaints, name, reason);
        return;
    }
    for (int i = 0; i < next->papi_count; i++)
        if (next->papi_events[i] == event.code)
            return;
    char path[NL_PAPI_NAME_BYTES + 8];
    snprintf(path, sizeof path, "papi/%s", strchr(name, '/') + 1);
    nestlog_metric metric = nestlog_counter(path, NULL);
    nestlog_describe(metric, NULL, event.description);
    next->metrics[BUILT_IN + next->papi_count] = metric;
    next->papi_events[next->papi_count++] = event.code;
}

static void stop(nl_builtin_state *state)
{
    if (state->has_papi && nl_held_is_ours(&state->papi_witness))
        nl_papi_stop(state->papi_set);
    nl_kernel_close(&state->kernel);
    nl_held_close(&state->papi_witness);
    state->count = 0;
    state->has_papi = false;
}

void nl_builtin_choose(nl_handler *own, char *names, nl_string *complaints)
{
    if (own) { /* PAPI tries out no event on a thread that is counting */
        nl_builtin_read(own);
        stop(&own->builtin);
    }
    choice next = {0};
    for (const char *name; (name = nl_text_next_item(&names));) {
        if (strncasecmp(name, "papi/", strlen("papi/")) == 0)
            choose_papi(&next, name, complaints);
        else if (strcasecmp(name, "none") != 0)
            choose_built_in(&next, name, complaints);
    }
    if (next.papi_count && nl_papi_is_shared() && nl_launched_rank() == 0)
        nl_warn("the program has PAPI too, which runs one set of events on a thread: its PAPI_start fails while "
                "NESTLOG_METRICS has papi/ events");
    nl_lock();
    chosen = next;
    nl_process.shared.builtin_revision++;
    nl_process_publish();
    nl_unlock();
}

/* Once the program has closed PAPI's descriptors, their numbers may be its files, so the counts stand still. */
static bool read_papi(const nl_builtin_state *state, int64_t *values)
{
    return !nl_held_is_ours(&state->papi_witness) || nl_papi_read(state->papi_set, values + BUILT_IN);
}

static bool read_all(nl_builtin_state *state, int64_t *values)
{
    int their_errno = errno;
    bool done = nl_kernel_read(&state->kernel, values) && (!state->has_papi || read_papi(state, values));
    errno = their_errno;
    return done;
}

void nl_builtin_end_thread(nl_builtin_state *state)
{
    bool used_papi = state->has_papi && nl_held_is_ours(&state->papi_witness);
    stop(state);
    if (used_papi)
        nl_papi_end_thread();
}

void nl_builtin_forget(nl_builtin_state *state)
{
    state->has_papi = false;
    stop(state);
    chosen = (choice){0};
}

void nl_builtin_restart(nl_handler *handler)
{
    nl_builtin_state *state = &handler->builtin;
    stop(state);
    nl_lock();
    choice now = chosen;
    nl_unlock();
    if (handler->number != 0) /* it is the whole process's, and must count once */
        now.metrics[NL_RESIDENT] = 0;
    uint32_t wanted = 0;
    for (int i = 0; i < BUILT_IN; i++)
        wanted |= now.metrics[i] ? 1u << i : 0;
    nl_kernel_open(&state->kernel, wanted);
    state->has_papi = now.papi_count && nl_held_open(&state->papi_witness, NL_THREAD_FOLDER, O_PATH) &&
                      nl_papi_start(now.papi_events, now.papi_count, &state->papi_set);
    int64_t values[NL_COUNT(now.metrics)] = {0};
    if (!read_all(state, values))
        return;
    if (handler->number == 0) /* the peak so far goes to what is open now */
        values[NL_PEAK_RESIDENT] = 0;
    for (uint32_t i = 0; i < NL_COUNT(now.metrics); i++) {
        if (now.metrics[i] && (i < BUILT_IN || state->has_papi)) {
            state->metrics[state->count].metric = now.metrics[i];
            state->metrics[state->count].position = i;
            state->metrics[state->count++].last = values[i];
        }
    }
}

void nl_builtin_take_gains(nl_handler *handler)
{
    nl_builtin_state *state = &handler->builtin;
    int64_t values[NL_COUNT(chosen.metrics)] = {0};
    if (!read_all(state, values))
        return;
    bool is_in_event = handler->number == 0 || handler->top != handler->levels;
    for (uint32_t i = 0; i < state->count; i++) {
        uint32_t position = state->metrics[i].position;
        int64_t value = values[position], gain = value - state->metrics[i].last;
        state->metrics[i].last = value;
        if (is_in_event && (position == NL_RESIDENT ? gain != 0 : gain > 0))
            nl_amounts_add(handler, state->metrics[i].metric, (double)(position == NL_PEAK_RESIDENT ? value : gain));
    }
}

int64_t nl_builtin_measure_pair(nl_builtin_state *state)
{
    enum { TRIES = 10 };
    int64_t least_ns = 0, values[NL_COUNT(chosen.metrics)];
    for (int i = 0; state->count && i < TRIES; i++) {
        uint64_t start_ns = nl_system_ns();
        read_all(state, values);
        int64_t taken_ns = 2 * (int64_t)(nl_system_ns() - start_ns);
        least_ns = i == 0 || taken_ns < least_ns ? taken_ns : least_ns;
    }
    return least_ns;
}

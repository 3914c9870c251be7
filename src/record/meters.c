#include "record/meters.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/launch.h"
#include "base/text.h"
#include "record/amounts.h"
#include "record/papi.h"

#define THREAD_FOLDER "/proc/thread-self"
#define IO_FILE THREAD_FOLDER "/io"

typedef enum { RUSAGE = 1, IO = 2, PAPI = 4 } source;

/* Positions in an array of readings. PAPI's follow the last. */
enum { USER, SYSTEM, YIELDS, PREEMPTIONS, MINOR_FAULTS, MAJOR_FAULTS, PEAK_RESIDENT, READ, WRITTEN, BUILT_IN };

static const struct {
    source from;
    const char *path, *unit, *label, *description;
} built_in[BUILT_IN] = {
    [USER] = {.from = RUSAGE,
              .path = "cpu/user",
              .unit = "ns",
              .label = "User time",
              .description = "Processor time spent in the program"},
    [SYSTEM] = {.from = RUSAGE,
                .path = "cpu/system",
                .unit = "ns",
                .label = "System time",
                .description = "Processor time spent in the kernel"},
    [YIELDS] = {.from = RUSAGE,
                .path = "cpu/switches/voluntary",
                .unit = "",
                .label = "Voluntary switches",
                .description = "Times that the thread stopped to wait"},
    [PREEMPTIONS] = {.from = RUSAGE,
                     .path = "cpu/switches/involuntary",
                     .unit = "",
                     .label = "Involuntary switches",
                     .description = "Times that the thread lost its core to another"},
    [MINOR_FAULTS] = {.from = RUSAGE,
                      .path = "memory/faults/minor",
                      .unit = "",
                      .label = "Minor faults",
                      .description = "Page faults that needed no disk"},
    [MAJOR_FAULTS] = {.from = RUSAGE,
                      .path = "memory/faults/major",
                      .unit = "",
                      .label = "Major faults",
                      .description = "Page faults that waited for a disk"},
    [PEAK_RESIDENT] = {.from = RUSAGE,
                       .path = "memory/peak_resident",
                       .unit = "B",
                       .label = "Peak resident memory",
                       .description = "The most that the process had held in memory by then"},
    [READ] = {.from = IO,
              .path = "io/bytes_read",
              .unit = "B",
              .label = "Bytes read",
              .description = "Through system calls, from files, pipes and sockets"},
    [WRITTEN] = {.from = IO,
                 .path = "io/bytes_written",
                 .unit = "B",
                 .label = "Bytes written",
                 .description = "Through system calls, to files, pipes and sockets"},
};

typedef struct {
    nestlog_metric metrics[BUILT_IN + NL_MAX_PAPI_EVENTS]; /* of each reading; 0 if it is not wanted */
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
        if (built_in[i].from == IO && access(IO_FILE, R_OK) != 0) {
            reason = "this system has no " IO_FILE;
            continue;
        }
        next->metrics[i] = (i == PEAK_RESIDENT ? nestlog_gauge : nestlog_counter)(path, built_in[i].unit);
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

static void stop(nl_meter_state *state)
{
    if (state->sources & PAPI && nl_held_is_ours(&state->papi_witness))
        nl_papi_stop(state->papi_set);
    nl_held_close(&state->io_file);
    nl_held_close(&state->papi_witness);
    state->count = state->sources = 0;
}

void nl_meters_choose(nl_handler *own, char *names, nl_string *complaints)
{
    if (own) { /* PAPI tries out no event on a thread that is counting */
        nl_meters_read(own);
        stop(&own->meters);
    }
    choice next = {0};
    for (const char *name; (name = nl_text_next_item(&names));) {
        if (strncasecmp(name, "papi/", strlen("papi/")) == 0)
            choose_papi(&next, name, complaints);
        else if (strcasecmp(name, "none") != 0)
            choose_built_in(&next, name, complaints);
    }
    if (next.papi_count && nl_papi_is_shared() && nl_launched_rank() == 0)
        nl_say("the program has PAPI too, which runs one set of events on a thread: its PAPI_start fails while "
               "NESTLOG_METRICS has papi/ events");
    nl_lock();
    chosen = next;
    nl_process.shared.meter_revision++;
    nl_process_publish();
    nl_unlock();
}

static int64_t to_ns(struct timeval time)
{
    return ((int64_t)time.tv_sec * 1000000 + time.tv_usec) * 1000;
}

static bool read_rusage(int64_t *readings)
{
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) != 0)
        return false;
    readings[USER] = to_ns(usage.ru_utime);
    readings[SYSTEM] = to_ns(usage.ru_stime);
    readings[YIELDS] = usage.ru_nvcsw;
    readings[PREEMPTIONS] = usage.ru_nivcsw;
    readings[MINOR_FAULTS] = usage.ru_minflt;
    readings[MAJOR_FAULTS] = usage.ru_majflt;
    readings[PEAK_RESIDENT] = (int64_t)usage.ru_maxrss * 1024;
    return true;
}

static bool read_io(nl_meter_state *state, int64_t *readings)
{
    char text[256] = "";
    if (!nl_held_is_ours(&state->io_file) && !nl_held_open(&state->io_file, IO_FILE, O_RDONLY))
        return false;
    ssize_t length = pread(state->io_file.descriptor, text, sizeof text - 1, 0);
    const char *read_at = strstr(text, "rchar:"), *written_at = strstr(text, "wchar:");
    if (!read_at || !written_at)
        return false;
    readings[READ] = strtoll(read_at + strlen("rchar:"), NULL, 10) - state->io_own_bytes;
    readings[WRITTEN] = strtoll(written_at + strlen("wchar:"), NULL, 10);
    state->io_own_bytes += length;
    return true;
}

/* Once the program has closed PAPI's descriptors, their numbers may be its files, so the counts stand still. */
static bool read_papi(const nl_meter_state *state, int64_t *readings)
{
    return !nl_held_is_ours(&state->papi_witness) || nl_papi_read(state->papi_set, readings + BUILT_IN);
}

static bool read_all(nl_meter_state *state, int64_t *readings)
{
    int their_errno = errno;
    bool done = (!(state->sources & RUSAGE) || read_rusage(readings)) &&
                (!(state->sources & IO) || read_io(state, readings)) &&
                (!(state->sources & PAPI) || read_papi(state, readings));
    errno = their_errno;
    return done;
}

void nl_meters_end_thread(nl_meter_state *state)
{
    bool used_papi = state->sources & PAPI && nl_held_is_ours(&state->papi_witness);
    stop(state);
    if (used_papi)
        nl_papi_end_thread();
}

void nl_meters_restart(nl_meter_state *state)
{
    stop(state);
    nl_lock();
    choice now = chosen;
    nl_unlock();
    if ((now.metrics[READ] || now.metrics[WRITTEN]) && nl_held_open(&state->io_file, IO_FILE, O_RDONLY))
        state->sources |= IO;
    if (now.papi_count && nl_held_open(&state->papi_witness, THREAD_FOLDER, O_PATH) &&
        nl_papi_start(now.papi_events, now.papi_count, &state->papi_set))
        state->sources |= PAPI;
    for (int i = 0; i < BUILT_IN; i++)
        state->sources |= now.metrics[i] ? built_in[i].from & RUSAGE : 0;
    int64_t readings[NL_COUNT(now.metrics)] = {0};
    if (!read_all(state, readings))
        return;
    for (uint32_t i = 0; i < NL_COUNT(now.metrics); i++) {
        if (now.metrics[i] && state->sources & (i < BUILT_IN ? built_in[i].from : PAPI)) {
            state->meters[state->count].metric = now.metrics[i];
            state->meters[state->count].reading = i;
            state->meters[state->count++].last = readings[i];
        }
    }
}

void nl_meters_read(nl_handler *handler)
{
    nl_meter_state *state = &handler->meters;
    if (!state->count)
        return;
    int64_t readings[NL_COUNT(chosen.metrics)] = {0};
    if (!read_all(state, readings))
        return;
    bool is_in_event = handler->number == 0 || handler->top != handler->levels;
    for (uint32_t i = 0; i < state->count; i++) {
        int64_t reading = readings[state->meters[i].reading];
        int64_t amount = state->meters[i].metric < 0 ? reading : reading - state->meters[i].last;
        state->meters[i].last = reading;
        if (amount > 0 && is_in_event)
            nl_amounts_add(handler, state->meters[i].metric, (double)amount);
    }
}

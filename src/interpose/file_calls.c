#include "interpose/file_calls.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/file_kind.h"
#include "interpose/file_hooks.h"
#include "profile/name.h"
#include "rawdata/mpi_calls.h"
#include "recorder/files/rows.h"
#include "recorder/signal_context.h"

enum { NOT_KNOWN = 0, NO_FILE = UINT16_MAX };

static _Atomic bool is_on;
static pid_t own_process;

/* The row of each descriptor. One that is past these is looked up at every call. */
static _Atomic uint16_t rows[1 << 17];

/* A child of vfork has our memory, but descriptors of its own. */
__attribute__((noinline)) static nl_file_row look_up(int descriptor)
{
    static char path[PATH_MAX];
    if (getpid() != own_process)
        return 0;
    int their_errno = errno;
    nl_is_recording_file_call = true;
    nl_lock();
    errno = 0;
    nl_file_row row = nl_file_of_descriptor(descriptor, path, sizeof path) ? nl_row_of_file(path) : 0;
    if ((size_t)descriptor < NL_COUNT(rows) && (row || !errno))
        nl_atomic_store(&rows[descriptor], row ? (uint16_t)row : NO_FILE);
    nl_unlock();
    nl_is_recording_file_call = false;
    errno = their_errno;
    return row;
}

static uint16_t known_row(int descriptor)
{
    return descriptor < 0                        ? NO_FILE
           : (size_t)descriptor < NL_COUNT(rows) ? nl_atomic_load(&rows[descriptor])
                                                 : NOT_KNOWN;
}

/* Pairs with the store in nl_file_hooks_set, which publishes `own_process` and the events' ids. */
static bool hooks_are_on(void)
{
    return atomic_load_explicit(&is_on, memory_order_acquire);
}

void nl_forget_descriptors(int first, unsigned last)
{
    for (size_t descriptor = (size_t)first; descriptor <= last && descriptor < NL_COUNT(rows); descriptor++)
        if (nl_atomic_load(&rows[descriptor]) != NOT_KNOWN)
            nl_atomic_store(&rows[descriptor], NOT_KNOWN);
}

nl_file_row nl_row_for_call(int descriptor)
{
    uint16_t known = known_row(descriptor);
    if (known == NO_FILE || !hooks_are_on() || !nl_file_calls_count_here())
        return 0;
    return known == NOT_KNOWN ? look_up(descriptor) : known;
}

/* Closing is what a child of vfork does with our files. */
void nl_begin_on(nl_hooked_call *hooked, const nl_file_event *event, int descriptor)
{
    hooked->call.handler = NULL;
    hooked->op = event->op;
    hooked->row = nl_row_for_call(descriptor);
    if (hooked->row && (event->op != NL_FILE_CLOSE || getpid() == own_process))
        nl_file_call_begin(&hooked->call, event->id);
}

void nl_end_with(nl_hooked_call *hooked, int64_t bytes)
{
    if (!hooked->call.handler)
        return;
    nl_file_call_end(&hooked->call);
    nl_file_call_count(&hooked->call, hooked->row, hooked->op, (uint64_t)NL_MAX(bytes, 0));
}

void nl_begin_opening(nl_hooked_call *hooked, const nl_file_event *event, const char *path)
{
    hooked->call.handler = NULL;
    if (!hooks_are_on() || !nl_file_calls_count_here() || getpid() != own_process)
        return;
    if (!path || nl_may_name_file(path))
        nl_file_call_begin(&hooked->call, event->id);
}

void nl_end_opening(nl_hooked_call *hooked, int descriptor)
{
    nl_forget_descriptors(descriptor, (unsigned)descriptor);
    if (!hooked->call.handler)
        return;
    nl_file_call_end(&hooked->call);
    nl_file_call_count(&hooked->call, descriptor < 0 ? nestlog_private_row_of_failed_opens() : look_up(descriptor),
                       NL_FILE_OPEN, 0);
}

void nl_count_source(const nl_hooked_call *hooked, int descriptor, int64_t bytes)
{
    uint16_t known = known_row(descriptor);
    if (!hooked->call.handler || known == NO_FILE || bytes <= 0)
        return;
    nl_file_call part = hooked->call;
    part.ticks = 0;
    nl_file_call_count(&part, known == NOT_KNOWN ? look_up(descriptor) : known, NL_FILE_READ, (uint64_t)bytes);
}

bool nl_makes_programs_calls(const nl_object *object)
{
    return nl_is_another_object(object) && !nl_is_mpi_library(object);
}

static void redirect(const nl_file_hooks *hooks)
{
    NL_EACH (nl_file_event, event, hooks->events, hooks->event_count)
        event->id = nestlog_register(NESTLOG_EVENT, event->name, SIZE_MAX, NL_FILE_CATEGORY);
    NL_EACH (const nl_hook_set, set, hooks->sets, hooks->set_count)
        nl_redirect(set);
}

void nl_file_hooks_set(bool are_on)
{
    bool is_first = are_on && !own_process;
    own_process = are_on ? getpid() : own_process;
    if (is_first) {
        nl_file_calls_prepare();
        nl_redirect(&nl_control_hooks);
        redirect(&nl_descriptor_hooks);
        redirect(&nl_stream_hooks);
    }
    is_on = are_on;
}

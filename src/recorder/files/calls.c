#include "recorder/files/calls.h"

#include <errno.h>

#include "base/guest.h"
#include "profile/file_name.h"
#include "rawdata/mpi_calls.h"
#include "recorder/files/rows.h"
#include "recorder/metrics/cores.h"
#include "recorder/registry.h"
#include "recorder/signal_context.h"
#include "recorder/thread.h"

static _Thread_local nestlog_id open_call __attribute__((tls_model("initial-exec")));

static void register_metrics(void)
{
    nestlog_describe(nestlog_counter(NL_FILE_BYTES_READ, "B"), "File bytes read",
                     "What the program read from files, through MPI or, with NESTLOG_IO, the C library");
    nestlog_describe(nestlog_counter(NL_FILE_BYTES_WRITTEN, "B"), "File bytes written",
                     "What the program wrote to files, through MPI or, with NESTLOG_IO, the C library");
}

__attribute__((noinline)) static nl_recorded_file_calls *add_entry(nl_handler *handler, uint64_t key)
{
    int their_errno = errno;
    nl_found found;
    nl_recorded_file_calls blank = {.key = key};
    nl_is_recording_file_call = true;
    bool is_added = nl_handler_entry(handler, NL_FILE_CALLS, &blank, handler->top->id, &found) == NESTLOG_OK;
    static _Atomic bool has_warned;
    if (nl_file_rows_are_full() && !atomic_exchange(&has_warned, true))
        nl_count_warning(handler, NL_WARNING_TOO_MANY_FILES, 0, 0);
    nl_is_recording_file_call = false;
    errno = their_errno;
    return is_added ? found.entry : NULL;
}

void nl_file_calls_prepare(void)
{
    register_metrics();
    nestlog_private_row_of_failed_opens();
    nl_handler *own = nl_handler_if_any();
    if (own)
        add_entry(own, nl_file_calls_key(0, 0, NL_FILE_OTHER));
}

bool nl_file_calls_count_here(void)
{
    static _Thread_local struct {
        nestlog_id id;
        bool is_call;
    } enclosing __attribute__((tls_model("initial-exec")));
    if (nl_is_off() || nl_own_work || nl_is_recording_file_call || nl_lock_is_held(NL_PROCESS_LOCK))
        return false;
    const nl_level *top = nl_this_handler->top;
    if (!top || top->id < 0)
        return true;
    if (enclosing.id != top->id) {
        enclosing.is_call = nl_id_meaning(top->id).call != NL_NO_CALL;
        enclosing.id = top->id;
    }
    return !enclosing.is_call;
}

/* For the call that is open. */
static void find_node(nl_file_call *call)
{
    const nl_level *top = call->handler->top;
    call->node = top->index;
    call->has_node = top->id == call->id && !(top->flags & NL_IS_UNRECORDED);
}

void nl_file_call_begin(nl_file_call *call, nestlog_id id)
{
    int their_errno = errno;
    nl_is_recording_file_call = true;
    nl_handler *handler = nl_this_handler->top || nl_may_allocate() ? nl_handler_get() : NULL;
    if (handler && !handler->pauses && handler->top < handler->levels + NL_MAX_DEPTH) {
        *call = (nl_file_call){.handler = handler, .id = id, .displaced = handler->top[1]};
        open_call = id;
        nestlog_begin(id);
        find_node(call);
        if (call->has_node)
            nl_cores_mark(handler, nl_atomic_load(&handler->top->node->began), NL_BEFORE_WAIT);
    }
    nl_is_recording_file_call = false;
    errno = their_errno;
}

static void end_event(nl_file_call *call)
{
    const nl_recorded_node *node = call->has_node ? call->handler->top->node : NULL;
    uint64_t began = node ? nl_atomic_load(&node->began) : 0, before = node ? nl_atomic_load(&node->ticks) : 0;
    nestlog_end(call->id);
    if (!node)
        return;
    call->ticks = nl_ticks_between(before, nl_atomic_load(&node->ticks));
    nl_cores_mark(call->handler, began + call->ticks, NL_AFTER_WAIT);
}

void nl_file_call_end(nl_file_call *call)
{
    if (!call->handler)
        return;
    int their_errno = errno;
    nl_is_recording_file_call = true;
    end_event(call);
    open_call = 0;
    if (call->handler->top < call->handler->levels + NL_MAX_DEPTH)
        call->handler->top[1] = call->displaced;
    nl_is_recording_file_call = false;
    errno = their_errno;
}

void nl_file_call_abandon(void)
{
    const nl_level *top = nl_this_handler->top;
    if (open_call && top && top->id == open_call) {
        nl_file_call call = {.handler = nl_this_handler, .id = open_call};
        find_node(&call);
        nl_file_call_end(&call);
    }
    nl_is_recording_file_call = false;
}

void nl_file_call_count(const nl_file_call *call, nl_file_row row, nl_file_op op, uint64_t bytes)
{
    if (!call->handler || !row || nl_is_off())
        return;
    uint64_t key = nl_file_calls_key(call->node, row, op);
    nl_recorded_file_calls *entry = nl_pair_map_find(&call->handler->tables[NL_FILE_CALLS], NL_FILE_CALLS, key).entry;
    if (NL_UNLIKELY(!entry) && !(entry = add_entry(call->handler, key)))
        return;
    nl_increase(&entry->calls, call->has_node);
    nl_increase(&entry->ticks, call->ticks);
    nl_increase(&entry->bytes, bytes);
}

/* --- For MPI-IO --- */

nl_file_row nestlog_private_file_row(const char *path)
{
    if (nl_is_off())
        return 0;
    register_metrics();
    nl_lock();
    nl_file_row row = path ? nl_row_of_file(path) : nl_row_named(NL_OTHER_FILES);
    nl_unlock();
    return row;
}

nl_file_row nestlog_private_row_of_failed_opens(void)
{
    if (nl_is_off())
        return 0;
    nl_lock();
    nl_file_row row = nl_row_named(NL_FAILED_OPENS);
    nl_unlock();
    return row;
}

void nestlog_private_end_file_call(nestlog_id id, nl_file_row row, nl_file_op op, uint64_t bytes)
{
    nl_handler *handler = nl_is_off() ? NULL : nl_handler_get();
    nl_file_call call = {.handler = handler && !handler->pauses ? handler : NULL, .id = id};
    if (call.handler)
        find_node(&call);
    if (id)
        end_event(&call);
    nl_file_call_count(&call, row, op, bytes);
}

/* The collective calls that a program may make during the run. Like those of lifecycle.c, they take an nl_comm_handle.
 */
#include <stdio.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/guest.h"
#include "base/own_stack.h"
#include "base/site.h"
#include "base/switch.h"
#include "recorder/last_error.h"
#include "recorder/process.h"
#include "runtime/identity.h"
#include "runtime/lifecycle.h"
#include "runtime/report.h"
#include "runtime/site.h"

/* A view or a reduction. */
typedef struct {
    nl_comm_handle handle;
    const char *outputs; /* in place of the settings', if given */
    bool writes;
    nl_profile *merged;
    nestlog_status status;
} request;

/* Gives a communicator, and its first rank's settings. False if this rank has nothing more to do: where ranks may not
 * communicate, the first stands for all. */
static bool set_up_collective(const request *asked, nl_comm *comm, nl_settings *settings, nl_error *error)
{
    nl_comm given;
    if (!nl_comm_look_at(asked->handle, &given, error) ||
        !nl_comm_set_up(nl_is_per_rank() ? &nl_alone : &given, false, comm, error))
        return false;
    if (given.ops)
        nl_world_learn();
    if (!nl_lifecycle_begin_view(settings)) {
        if (given.rank == 0)
            nl_settings_read(settings, &(nl_error){0});
        nl_identity_record(!nl_owners_settings()->is_for_site || nl_site_wants_arguments());
    }
    if (asked->outputs && given.rank == 0) {
        settings->folder[0] = '\0';
        settings->has_own_outputs = true;
        if (snprintf(settings->outputs, NL_SETTING_BYTES, "%s", asked->outputs) >= NL_SETTING_BYTES)
            nl_fail(error, NESTLOG_ERROR_ARGUMENT, "the outputs are longer than %d bytes", NL_SETTING_BYTES - 1);
    }
    if (given.rank == 0 && comm->size < given.size && !settings->is_off)
        nl_warn("under NESTLOG_PER_RANK, a view or a reduction has the figures of only the first of its %d ranks",
                given.size);
    nl_comm_broadcast(comm, settings, sizeof *settings, error);
    return nl_comm_agree(comm, error) && comm->rank == given.rank;
}

static void serve(void *context)
{
    request *asked = context;
    nl_guest guest = nl_guest_enter();
    nl_error error = {0};
    nl_comm comm = nl_alone;
    nl_settings settings = {0};
    bool is_silenced = nl_owners_settings()->is_for_site; /* but this is the user's own request */
    if (is_silenced)
        nl_stream_spare(STDERR_FILENO, false);
    bool goes_on = set_up_collective(asked, &comm, &settings, &error);
    if (goes_on && !asked->writes)
        asked->merged = nl_report_reduce(&comm, &settings, false, &error);
    else if (goes_on && !settings.is_off)
        nl_report_write(&comm, &settings, false, &error);
    nl_comm_free(&comm);
    if (is_silenced)
        nl_site_silence();
    nl_guest_leave(&guest);
    asked->status = nl_set_error_from(&error);
}

NESTLOG_API nestlog_status nestlog_view(nl_comm_handle handle, const char *outputs)
{
    request asked = {.handle = handle, .outputs = outputs, .writes = true};
    if (!nl_process.is_forked)
        nl_call_with_room(serve, &asked);
    return asked.status;
}

NESTLOG_API nestlog_status nestlog_reduce(nl_comm_handle handle, nestlog_profile **profile)
{
    request asked = {.handle = handle};
    if (!nl_process.is_forked)
        nl_call_with_room(serve, &asked);
    if (profile)
        *profile = asked.merged;
    else
        nestlog_profile_free(asked.merged);
    return asked.status;
}

NESTLOG_API int nestlog_sync_is_wanted(void)
{
    return nl_owners_settings()->wants_sync && !nl_owners_settings()->is_off && !nl_process.is_forked;
}

/* Goes by the agreed settings alone: a rank that is paused, or off by its own variable, must still join. */
NESTLOG_API nestlog_status nestlog_sync(nl_comm_handle handle)
{
    if (nl_owners_settings()->is_off || nl_process.is_forked || nl_is_per_rank())
        return NESTLOG_OK;
    const nl_mpi_ops *ops = nl_mpi_ops_find(&(nl_error){0});
    if (!ops || ops->is_null(handle))
        return NESTLOG_OK;
    if (!nl_mpi_ops_if_running())
        return nl_set_error(NESTLOG_ERROR_STATE, "nestlog_sync was called while MPI was not running");
    static _Atomic nestlog_id known;
    if (!known)
        known = nestlog_register(NESTLOG_EVENT, "waiting", SIZE_MAX, "wait");
    nestlog_id waiting = known;
    nestlog_begin(waiting);
    int code = ops->barrier(handle);
    nestlog_end(waiting);
    if (code == 0)
        return NESTLOG_OK;
    nl_error error = {0};
    nl_mpi_check(ops, code, &error);
    return nl_set_error_from(&error);
}

/* The adapter for one family of MPI. */
#include <nestlog.h>
#include <nestlog/adapter.h>

#include "adapters/mpi/wrappers.h"
#include "base/debug.h"
#include "base/private_api.h"
#include "loader/export.h"
#include "loader/object.h"
#include "loader/symbols.h"

static nl_mpi mpi;

static bool fits(void)
{
    return nl_mpi_find(&mpi) && mpi.family == NL_FAMILY && nl_pmpi_bind(&mpi);
}

/* The ranks meet here, just before the report, so that the wait for the last one is in it. */
static void wait_in_finalize(void)
{
    static nl_call_event event = {.name = "MPI_Finalize"};
    if (!nestlog_private_will_meet())
        return;
    NL_AWAIT(awaited, nl_meeting(MPI_COMM_WORLD, NL_FINALIZING));
    NL_CALL_SCOPE(&event);
    nestlog_private_meet();
}

static bool start_with(nestlog_status (*init)(void))
{
    nl_debug("the MPI adapter has attached, to %s", mpi.version);
    int threading = MPI_THREAD_MULTIPLE;
    nl_pmpi.Query_thread(&threading);
    nl_threads_share_mpi = threading == MPI_THREAD_MULTIPLE;
    init(); /* says what is wrong by itself, and MPI_Finalize ends it */
    nl_pmpi_hook_finalize(wait_in_finalize);
    nl_wants_sync = nestlog_sync_is_wanted();
    nl_sizes_learn();
    nl_peers_start();
    nl_pending_start();
    nl_traffic_register();
    return true;
}

static bool start(void)
{
    return start_with(nestlog_init_with_mpi);
}

static bool start_for_site(void)
{
    return start_with(nestlog_private_init_for_site);
}

/* A wrapper would misread the handles of stubs, or of a second MPI. Another tool may pass calls on without being linked
 * to any. */
static bool leads_to_our_mpi(nl_function real)
{
    void *library = nl_library_at(__extension__(void *) real);
    void *reached = library ? dlsym(library, "PMPI_Initialized") : NULL;
    dlerror();
    nl_object object = nl_object_at(__extension__(void *) real);
    return reached ? nl_library_at(reached) == mpi.library : nl_object_mentions(&object, "PMPI_");
}

static nl_function wrap(const char *name, nl_function real)
{
    bool is_fortran = *name == 'm';
    if (!leads_to_our_mpi(real) || (is_fortran && !nl_fortran_learn(&mpi)))
        return NULL;
    nl_function wrapper = nl_wrap_from(nl_call_wrappers, name, real);
    return wrapper ? wrapper : nl_wrap_from(nl_steering_wrappers, name, real);
}

NL_EXPORT const nl_backend nestlog_backend = {
    .fits = fits, .start = start, .start_for_site = start_for_site, .wrap = wrap};

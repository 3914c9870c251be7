/* The shim that `nestlog run` preloads, or that a program is linked to. */
#include <dlfcn.h>
#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

#include "adapters/mpi/shim/role.h"
#include "adapters/shared/shim.h"
#include "base/launch.h"
#include "base/switch.h"
#include "loader/family.h"
#include "loader/symbols.h"

/* A program that is linked to the adapter and run under `nestlog run` has two shims. Only the first records. */
NL_EXPORT const char nestlog_mpi_shim;

bool nl_role_wants_recording(void)
{
    static const char anchor;
    void *first = nl_library_at(dlsym(RTLD_DEFAULT, "nestlog_mpi_shim"));
    return !first || first == nl_library_at(&anchor);
}

bool nl_role_start(const nl_backend *backend)
{
    return backend->start();
}

/* A script may have left the work to its children, whose report on stderr we cannot see. */
static bool may_have_profile(const nl_launch *run)
{
    if (*run->first_file)
        return nl_launch_has_written(run, run->first_file);
    struct rusage children;
    return getrusage(RUSAGE_CHILDREN, &children) == 0 && children.ru_maxrss > 0;
}

/* Someone who asked for a profile and gets none is told why. The library, where it is loaded, speaks for itself. */
__attribute__((destructor)) static void explain_silence(void)
{
    nl_launch run;
    if (!nl_launch_read(&run) || run.first_process != getpid() || nl_shim_has_begun())
        return;
    if (!nl_is_switched_on() || dlopen("libnestlog.so.0", RTLD_LAZY | RTLD_NOLOAD))
        return;
    nl_mpi mpi;
    if (nl_mpi_find(&mpi) && nl_mpi_was_started(&mpi))
        nl_shim_warn("%s wrote no profile: it reached MPI through a handle from dlopen, or is linked to it statically",
                     program_invocation_short_name);
    else if (!may_have_profile(&run))
        nl_shim_warn("%s wrote no profile: it never called MPI_Init of a shared MPI", program_invocation_short_name);
}

#include "world.h"

#include <dlfcn.h>

#include "base/launch.h"
#include "loader/family.h"
#include "loader/symbols.h"

typedef int finalized_function(int *flag);
typedef int size_function(nl_comm_handle comm, int *size);

static bool is_running(const nl_mpi *mpi)
{
    finalized_function *ask = __extension__(finalized_function *) dlsym(mpi->library, "PMPI_Finalized");
    int is_finalized = 1;
    return ask && nl_mpi_was_started(mpi) && ask(&is_finalized) == 0 && !is_finalized;
}

/* The handles are part of each family's ABI. */
nl_comm_handle nl_world(void)
{
    nl_mpi mpi;
    if (!nl_mpi_find(&mpi) || !is_running(&mpi))
        return NL_NO_COMM;
    switch (mpi.family) {
    case NL_OPEN_MPI:
        return (nl_comm_handle)nl_find_symbol("ompi_mpi_comm_world");
    case NL_MPICH:
        return 0x44000000;
    case NL_STANDARD_ABI:
        return 0x101;
    default:
        return NL_NO_COMM;
    }
}

int nl_world_size(void)
{
    nl_comm_handle world = nl_world();
    size_function *ask = world ? __extension__(size_function *) nl_find_symbol("PMPI_Comm_size") : NULL;
    int size;
    return ask && ask(world, &size) == 0 ? size : nl_launched_size();
}

bool nl_has_mpi_adapter(void)
{
    bool is_there = dlsym(RTLD_DEFAULT, "nestlog_mpi_shim");
    dlerror();
    return is_there;
}

/* The collective calls for Fortran, whose communicators are integers. */
#include <nestlog.h>

#if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
#define MPI_Comm_f2c MPI_Comm_fromint
#endif

/* A handle can be converted only while MPI runs. Outside that time, a communicator fails as it does in C. */
static MPI_Comm to_c(int is_null, int handle)
{
    int started, finished;
    PMPI_Initialized(&started);
    PMPI_Finalized(&finished);
    return is_null ? MPI_COMM_NULL : started && !finished ? MPI_Comm_f2c(handle) : MPI_COMM_WORLD;
}

int nl_fortran_init(int is_null, int handle)
{
    return (int)nestlog_init(to_c(is_null, handle));
}

int nl_fortran_view(int is_null, int handle, const char *outputs)
{
    return (int)nestlog_view(to_c(is_null, handle), outputs);
}

int nl_fortran_sync(int is_null, int handle)
{
    return (int)nestlog_sync(to_c(is_null, handle));
}

/* The C entry points: those that steer the adapter, then the wrappers made from calls.cmake. */
#include "adapters/mpi/call.h"
#include "adapters/mpi/requests.h"

#ifdef NL_MPI_EXTENSIONS
#include <mpi-ext.h>
#endif

NL_EXPORT int MPI_Init(int *argc, char ***argv)
{
    int code = PMPI_Init(argc, argv);
    if (code == MPI_SUCCESS)
        nl_call_start();
    return code;
}

NL_EXPORT int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    int code = PMPI_Init_thread(argc, argv, required, provided);
    if (code == MPI_SUCCESS)
        nl_call_start();
    return code;
}

NL_EXPORT int MPI_Pcontrol(const int level, ...)
{
    nl_call_control(level);
    return PMPI_Pcontrol(level);
}

#include "wrappers_C.inc"

#include "adapters/mpi/sizes.h"

struct nl_known_type nl_known_types[NL_KNOWN_TYPES];

void nl_sizes_learn(void)
{
    /* The commonest come last, to win their slots. Not Fortran's, which an MPI may lack. */
    const MPI_Datatype types[] = {MPI_UNSIGNED_LONG, MPI_UNSIGNED, MPI_UINT64_T, MPI_INT64_T, MPI_LONG_LONG, MPI_LONG,
                                  MPI_FLOAT,         MPI_CHAR,     MPI_BYTE,     MPI_INT,     MPI_DOUBLE};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        MPI_Count size;
        if (nl_pmpi.Type_size_x(types[i], &size) == MPI_SUCCESS)
            *nl_slot_of_type(types[i]) = (struct nl_known_type){.type = types[i], .size = size};
    }
}

/* Which MPI the program has loaded. Those of one family agree on handles, constants and statuses. */
#pragma once

#include <stdbool.h>

typedef enum { NL_OPEN_MPI, NL_MPICH, NL_STANDARD_ABI, NL_OTHER_MPI, NL_MPI_FAMILIES } nl_mpi_family;

/* The word is in the name of the family's adapter, as cmake/MpiFamilies.cmake gives it. */
extern const struct nl_family_name {
    const char *word, *title;
} nl_family_names[NL_MPI_FAMILIES];

typedef struct {
    void *library; /* for dlsym */
    nl_mpi_family family;
    char version[128]; /* the first words that it says of itself */
} nl_mpi;

/* False if none is loaded, or only stubs without the profiling interface. Needs no MPI_Init. */
bool nl_mpi_find(nl_mpi *mpi);

/* Room for what MPI_Get_library_version gives: twice the most that any family allows. */
enum { NL_MPI_VERSION_BYTES = 1 << 14 };
void nl_mpi_set_version(nl_mpi *mpi, const char *text);

/* Whether MPI_Init has been called. */
bool nl_mpi_was_started(const nl_mpi *mpi);

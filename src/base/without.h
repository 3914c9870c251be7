/* The adapters that the user has left out. This file needs only the C library. */
#pragma once

#include <stdbool.h>

typedef enum {
    NL_ADAPTER_MPI,
    NL_ADAPTER_PETSC,
    NL_ADAPTER_KOKKOS,
    NL_ADAPTER_OPENMP,
    NL_ADAPTER_NVTX,
    NL_ADAPTERS
} nl_adapter;

#define NL_ADAPTER_LIST "a list of mpi, petsc, kokkos, openmp and nvtx"

/* Sets a bit for each adapter in the list. False if it has any other word. */
bool nl_adapters_parse(const char *list, unsigned *adapters);

/* By this process's NESTLOG_WITHOUT. NESTLOG=off leaves out all but MPI's, which must ask the first rank. */
bool nl_is_left_out(nl_adapter adapter);

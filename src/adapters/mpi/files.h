/* MPI-IO is counted by file. Its calls move bytes as any other, and their scope counts those as the file's. */
#pragma once

#include "adapters/mpi/call.h"
#include "adapters/mpi/fortran.h"

typedef struct {
    nl_file_row row;
    nl_file_op op;
} nl_file_scope;

/* Each gives the file's row. A name ends at a NUL, or in Fortran at the blanks that fill its length. */
nl_file_row nl_file_opened(MPI_File handle, const char *name, size_t length);
nl_file_row nl_file_named(const char *name, size_t length);
nl_file_row nl_file_of(MPI_File handle);
nl_file_row nl_file_closing(MPI_File handle);

nl_file_scope nl_file_call_enter(nl_call_event *event, nl_file_op op);
void nl_file_call_leave(const nl_file_scope *scope);

/* As NL_CALL_SCOPE. The wrapper sets the row of `scope`. */
#define NL_FILE_SCOPE(event, op) \
    nl_file_scope scope __attribute__((cleanup(nl_file_call_leave))) = nl_file_call_enter(event, op)

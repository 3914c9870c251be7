/* A program may test whether its MPI has a function, by a weak reference or with dlsym, and go another way if not:
 * mpi4py does for all that MPI 4 added. Our entry for such a function would be taken for the real one. */
#pragma once

/* Makes it as if we had no entry for each C function that `library` lacks, for libraries loaded already and later. */
void nl_hide_missing_symbols(void *library);

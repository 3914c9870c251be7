/* Gets to the start of MPI_Finalize, before it runs the hook of any library. */
#pragma once

/* From now on `first` runs there, if the program calls MPI_Finalize by name. */
void nl_precede_mpi_finalize(void (*first)(void));

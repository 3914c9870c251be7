#include "adapters/mpi/fortran.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/descriptors.h"
#include "base/launch.h"
#include "loader/symbols.h"

struct nl_fortran_side nl_fortran;

static const nl_mpi *programs;
static bool is_usable;

#define FIND(member, name) \
    (nl_fortran.member = __extension__(__typeof__(nl_fortran.member)) dlsym(programs->library, name))

static bool has_our_integers(void)
{
#ifdef OPEN_MPI
    MPI_Datatype integer = nl_find_symbol("ompi_mpi_integer");
#else
    MPI_Datatype integer = MPI_INTEGER;
#endif
    MPI_Count size = 0;
    return integer && nl_pmpi.Type_size_x(integer, &size) == MPI_SUCCESS && size == sizeof(MPI_Fint);
}

/* The mpi_f08 of MPICH 4.0 passes on C's indices. */
static bool counts_from_zero(void)
{
    char version[8] = "";
    return sscanf(programs->version, "MPICH Version: %4s", version) == 1 && strncmp(version, "4.0", 3) == 0;
}

static void learn(void)
{
    static const char *const ignored[] = {"MPI_F_STATUS_IGNORE", "MPI_F_STATUSES_IGNORE", "MPI_F08_STATUS_IGNORE",
                                          "MPI_F08_STATUSES_IGNORE"};
    for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++) {
        nl_fortran.ignored_statuses[2 * i] = nl_find_symbol(ignored[i]);
        nl_fortran.ignored_statuses[2 * i + 1] = nl_find_first_loaded(ignored[i]);
    }
    FIND(file, "PMPI_File_f2c");
    nl_fortran.in_place[0] = nl_find_symbol("mpi_fortran_in_place_");
    nl_fortran.in_place[1] = nl_find_first_loaded("mpi_fortran_in_place_");
    nl_fortran.first_index = counts_from_zero() ? 0 : 1;
    is_usable = FIND(status, "PMPI_Status_f2c") && has_our_integers();
#ifndef MPICH
    is_usable = is_usable && FIND(comm, "PMPI_Comm_f2c") && FIND(type, "PMPI_Type_f2c") && FIND(op, "PMPI_Op_f2c") &&
                FIND(request, "PMPI_Request_f2c") && FIND(win, "PMPI_Win_f2c");
#endif
    if (!is_usable && nl_launched_rank() == 0)
        nl_write_line("Fortran's MPI calls are not recorded: its integers are not those of the MPI that this nestlog "
                      "was built with");
}

bool nl_fortran_learn(const nl_mpi *mpi)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (mpi->family == NL_STANDARD_ABI)
        return false;
    programs = mpi;
    pthread_once(&once, learn);
    return is_usable;
}

#include "runtime/mpi_finalize.h"

#include "loader/got_patch.h"
#include "loader/symbols.h"

static void (*preceding)(void);

#ifdef NL_IS_STATIC
int PMPI_Finalize(void);

__attribute__((weak)) int MPI_Finalize(void)
{
    if (preceding)
        preceding();
    return PMPI_Finalize();
}

void nl_precede_mpi_finalize(void (*first)(void))
{
    preceding = first;
}
#else
typedef int finalize_function(void);

static finalize_function *their_finalize, *their_shifted_finalize;

static int finalize(void)
{
    preceding();
    return their_finalize();
}

/* Which is what Fortran's calls. */
static int shifted_finalize(void)
{
    preceding();
    return their_shifted_finalize();
}

static void replace(const char *name, finalize_function **theirs, finalize_function *ours)
{
    *theirs = __extension__(finalize_function *) nl_find_symbol(name);
    if (*theirs)
        nl_got_patch(name, (nl_function)*theirs, (nl_function)ours);
}

void nl_precede_mpi_finalize(void (*first)(void))
{
    preceding = first;
    replace("MPI_Finalize", &their_finalize, finalize);
    replace("PMPI_Finalize", &their_shifted_finalize, shifted_finalize);
}
#endif

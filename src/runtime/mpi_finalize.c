#include "runtime/mpi_finalize.h"

#include "loader/got_patch.h"
#include "loader/scope.h"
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

static void patch(const nl_object *object, void *unused)
{
    (void)unused;
    const nl_redirection list[] = {
        {.name = "MPI_Finalize", .original = (nl_function)their_finalize, .replacement = (nl_function)finalize},
        {.name = "PMPI_Finalize",
         .original = (nl_function)their_shifted_finalize,
         .replacement = (nl_function)shifted_finalize}};
    nl_got_patch(object, list, sizeof list / sizeof *list);
}

void nl_precede_mpi_finalize(void (*first)(void))
{
    preceding = first;
    their_finalize = __extension__(finalize_function *) nl_find_symbol("MPI_Finalize");
    their_shifted_finalize = __extension__(finalize_function *) nl_find_symbol("PMPI_Finalize");
    nl_each_bound_object(patch, NULL);
}
#endif

#include "loader/mpi/pmpi.h"

#include "loader/symbols.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

nl_pmpi_table nl_pmpi;

bool nl_pmpi_bind(const nl_mpi *mpi)
{
    bool has_all = true;
#define BIND_FUNCTION(name) has_all &= (nl_pmpi.name = NL_FUNCTION_IN(mpi->library, PMPI_##name)) != NULL;
    NL_PMPI_FUNCTIONS(BIND_FUNCTION)
#define BIND_OBJECT(name) has_all &= (nl_pmpi.name = nl_find_symbol(#name)) != NULL;
    NL_PMPI_OBJECTS(BIND_OBJECT)
    return has_all;
}

bool nl_pmpi_holds_all(MPI_Comm whole, MPI_Comm part)
{
    MPI_Group all, some, left_out;
    int left_out_size = 0;
    nl_pmpi.Comm_group(whole, &all);
    nl_pmpi.Comm_group(part, &some);
    nl_pmpi.Group_difference(some, all, &left_out);
    nl_pmpi.Group_size(left_out, &left_out_size);
    if (left_out != MPI_GROUP_EMPTY)
        nl_pmpi.Group_free(&left_out);
    nl_pmpi.Group_free(&some);
    nl_pmpi.Group_free(&all);
    return left_out_size == 0;
}

static int run_hook(MPI_Comm comm, int key, void *hook, void *extra)
{
    (void)comm, (void)key, (void)extra;
    (__extension__(void (*)(void)) hook)();
    return MPI_SUCCESS;
}

/* MPI_Finalize starts by deleting the attributes of MPI_COMM_SELF, the newest first. */
int nl_pmpi_hook_finalize(void (*hook)(void))
{
    int key, code = nl_pmpi.Comm_create_keyval(nl_never_copy, run_hook, &key, NULL);
    if (code == MPI_SUCCESS) {
        code = nl_pmpi.Comm_set_attr(MPI_COMM_SELF, key, __extension__(void *) hook);
        nl_pmpi.Comm_free_keyval(&key);
    }
    return code;
}

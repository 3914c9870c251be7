#include "reduce/program_mpi.h"

#include "base/locks.h"

/* NL_BUILT_FAMILIES(X) comes from the build, and has X(family, word) for each. */
#define DECLARE(family, word) extern const nl_mpi_ops nl_mpi_ops_##word;
NL_BUILT_FAMILIES(DECLARE)
#define ENTRY(family, word) [family] = &nl_mpi_ops_##word,
static const nl_mpi_ops *const ops_of_family[NL_MPI_FAMILIES] = {NL_BUILT_FAMILIES(ENTRY)};

static nl_mpi mpi;
static const nl_mpi_ops *_Atomic found;

#ifdef NL_IS_STATIC
int PMPI_Get_library_version(char *version, int *length);

/* The program is linked to the build's MPI, which the loader may not know of. */
static void look(nl_error *error)
{
    (void)error;
    char text[NL_MPI_VERSION_BYTES] = "";
    PMPI_Get_library_version(text, &(int){0});
    nl_mpi_set_version(&mpi, text);
    ops_of_family[NL_BUILD_FAMILY]->bind(&mpi);
    found = ops_of_family[NL_BUILD_FAMILY];
}
#else
static void look(nl_error *error)
{
    if (!nl_mpi_find(&mpi))
        return;
    if (ops_of_family[mpi.family] && ops_of_family[mpi.family]->bind(&mpi))
        found = ops_of_family[mpi.family];
    else if (nl_mpi_was_started(&mpi))
        nl_fail(error, NESTLOG_ERROR_MPI, "this nestlog was not built for the program's MPI, %s", mpi.version);
}
#endif

const nl_mpi_ops *nl_mpi_ops_find(nl_error *error)
{
    if (!found) {
        nl_lock_take(NL_LIFECYCLE_LOCK);
        if (!found)
            look(error);
        nl_lock_release(NL_LIFECYCLE_LOCK);
    }
    return found;
}

bool nl_mpi_has_started(void)
{
    return found && found->has_started();
}

const char *nl_mpi_version(void)
{
    return found ? mpi.version : "";
}

const nl_mpi_ops *nl_mpi_ops_if_running(void)
{
    return nl_mpi_has_started() && !found->has_finished() ? found : NULL;
}

bool nl_mpi_check(const nl_mpi_ops *ops, int code, nl_error *error)
{
    if (code == 0)
        return true;
    char text[sizeof error->text];
    ops->explain(code, text, sizeof text);
    return nl_fail(error, NESTLOG_ERROR_MPI, "MPI failed: %s", text);
}

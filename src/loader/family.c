#include "loader/family.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "loader/symbols.h"

const struct nl_family_name nl_family_names[] = {
    [NL_OPEN_MPI] = {.word = "openmpi", .title = "Open MPI"},
    [NL_MPICH] = {.word = "mpich", .title = "MPICH and those with its ABI"},
    [NL_STANDARD_ABI] = {.word = "abi", .title = "the MPI 5 standard ABI"},
    [NL_OTHER_MPI] = {.word = "other", .title = "the MPI of this build"},
};

/* These take no handle, so they are the same in every MPI. */
typedef int initialized_function(int *flag);
typedef int version_function(char *version, int *length);
typedef int abi_version_function(int *major, int *minor);

/* By symbols that belong to each ABI, since vendors rewrite the text of the version. */
static nl_mpi_family family_of(void *library)
{
    abi_version_function *get_abi = __extension__(abi_version_function *) dlsym(library, "PMPI_Abi_get_version");
    int major = -1, minor = -1;
    if (get_abi && get_abi(&major, &minor) == 0 && major > 0)
        return major == 1 ? NL_STANDARD_ABI : NL_OTHER_MPI;
    return dlsym(library, "ompi_mpi_comm_world") ? NL_OPEN_MPI
           : dlsym(library, "MPIR_Dup_fn")       ? NL_MPICH
                                                 : NL_OTHER_MPI;
}

void nl_mpi_set_version(nl_mpi *mpi, const char *text)
{
    snprintf(mpi->version, sizeof mpi->version, "%.*s", (int)strcspn(text, ",\n"), text);
    for (char *tab; (tab = strchr(mpi->version, '\t'));)
        *tab = ' ';
}

static void describe(nl_mpi *mpi)
{
    version_function *get_version = __extension__(version_function *) dlsym(mpi->library, "PMPI_Get_library_version");
    char text[NL_MPI_VERSION_BYTES] = "";
    int length;
    if (get_version)
        get_version(text, &length);
    nl_mpi_set_version(mpi, text);
}

bool nl_mpi_find(nl_mpi *mpi)
{
    *mpi = (nl_mpi){.library = nl_library_at(nl_find_symbol("PMPI_Initialized"))};
    if (!mpi->library)
        return false;
    mpi->family = family_of(mpi->library);
    describe(mpi);
    dlerror();
    return true;
}

bool nl_mpi_was_started(const nl_mpi *mpi)
{
    int flag = 0;
    (__extension__(initialized_function *) dlsym(mpi->library, "PMPI_Initialized"))(&flag);
    return flag;
}

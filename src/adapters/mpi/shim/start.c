/* The entries that start MPI, in every language. Afterwards it is known which MPI the program has. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "adapters/mpi/shim/hide_symbols.h"
#include "adapters/mpi/shim/role.h"
#include "adapters/shared/binding.h"
#include "adapters/shared/shim.h"
#include "base/descriptors.h"
#include "base/without.h"
#include "loader/family.h"
#include "loader/symbols.h"

#define NOT_RECORDED "its MPI calls are not recorded: "

const char nl_shim_hallmark[] = "PMPI_";

static atomic_bool has_begun;

bool nl_shim_has_begun(void)
{
    return has_begun;
}

static void attach(const nl_mpi *mpi)
{
    char folder[PATH_MAX], path[PATH_MAX + 32] = "";
    if (nl_shim_folder(folder, sizeof folder))
        snprintf(path, sizeof path, "%s/" NL_MPI_BACKEND, folder, nl_family_names[mpi->family].word);
    if (access(path, F_OK) != 0) {
        nl_shim_warn("%s runs, but " NOT_RECORDED "this install has no adapter for its MPI, %s; see nestlog doctor",
                     program_invocation_short_name, *mpi->version ? mpi->version : "which gives no version");
        return;
    }
    const nl_backend *backend = nl_backend_load(path);
    if (backend && backend->fits() && nl_role_start(backend))
        nl_shim_attach(backend);
    else
        nl_shim_warn("%s runs, but " NOT_RECORDED "%s", program_invocation_short_name,
                     backend ? "its MPI lacks functions of MPI 3" : dlerror());
}

static nl_word after_init(nl_word result)
{
    if (atomic_exchange(&has_begun, true))
        return result;
    int their_errno = errno;
    nl_mpi mpi;
    bool is_real = nl_mpi_find(&mpi) && nl_mpi_was_started(&mpi);
    void *library = is_real ? mpi.library : nl_library_at(nl_binding_of("MPI_Init"));
    if (library)
        nl_hide_missing_symbols(library);
    bool records = nl_role_wants_recording() && !nl_is_left_out(NL_ADAPTER_MPI);
    if (records && is_real)
        attach(&mpi);
    else if (records)
        nl_shim_warn("%s runs, but " NOT_RECORDED "it has stubs in place of an MPI", program_invocation_short_name);
    errno = their_errno;
    return result;
}

/* None has more than four arguments. */
#define STARTS_MPI(name)                                                              \
    NL_EXPORT nl_word name(nl_word a, nl_word b, nl_word c, nl_word d)                \
    {                                                                                 \
        nl_held_make_room();                                                          \
        return after_init(((__typeof__(name) *)nl_shim_original(#name))(a, b, c, d)); \
    }

STARTS_MPI(MPI_Init)
STARTS_MPI(MPI_Init_thread)
STARTS_MPI(mpi_init_)
STARTS_MPI(mpi_init__)
STARTS_MPI(MPI_INIT)
STARTS_MPI(mpi_init_f08_)
STARTS_MPI(mpi_init_thread_)
STARTS_MPI(mpi_init_thread__)
STARTS_MPI(MPI_INIT_THREAD)
STARTS_MPI(mpi_init_thread_f08_)

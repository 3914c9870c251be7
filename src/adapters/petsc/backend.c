/* The adapter for one build of PETSc. */
#include <petscsys.h>

#include "adapters/petsc/events.h"
#include "base/debug.h"
#include "base/switch.h"
#include "base/without.h"
#include "loader/export.h"
#include "loader/family.h"
#include "loader/symbols.h"

static bool has_size(PetscDataType type, size_t ours)
{
    __typeof__(PetscDataTypeGetSize) *get_size = NL_FUNCTION(PetscDataTypeGetSize);
    size_t theirs = 0;
    return get_size && !get_size(type, &theirs) && theirs == ours;
}

/* The adapter reads PETSc's structures, which change with the minor version, its integers and its MPI.
 * Other options, such as complex scalars, change them too, so listening first checks the parts that it relies on. */
static bool fits(void)
{
    __typeof__(PetscGetVersionNumber) *get_version = NL_FUNCTION(PetscGetVersionNumber);
    PetscInt major = 0, minor = 0;
    nl_mpi mpi;
    return nl_mpi_find(&mpi) && mpi.family == NL_FAMILY && NL_VARIABLE(petsc_TotalFlops) &&
           has_size(PETSC_INT, sizeof(PetscInt)) && get_version && !get_version(&major, &minor, NULL, NULL) &&
           major == PETSC_VERSION_MAJOR && minor == PETSC_VERSION_MINOR;
}

static bool is_attached; /* the library may be named in more than one option */
static bool is_listening;

static PetscErrorCode detach(void)
{
    is_attached = false;
    if (is_listening) {
        nl_petsc_stop_listening();
        nl_petsc_events_stop();
    }
    nestlog_finalize();
    return 0;
}

/* PETSc loads this on every rank, if the first has the option. */
static bool is_rank_without_nestlog(void)
{
    PetscBool is_per_rank = PETSC_FALSE;
    (void)NL_FUNCTION(PetscOptionsHasName)(NULL, NULL, NL_PETSC_PER_RANK, &is_per_rank);
    return is_per_rank && !nl_is_per_rank();
}

/* A rank that has left this adapter out still makes the init, which the others may be waiting in. */
static bool start(void)
{
    if (is_attached || is_rank_without_nestlog())
        return true;
    is_listening = !nl_is_left_out(NL_ADAPTER_PETSC);
    if (is_listening && !nl_petsc_listen())
        return false;
    is_attached = true;
    if (is_listening)
        nl_debug("the PETSc adapter has attached, as built for %s", NL_PETSC_DESCRIPTION);
    nestlog_init(*NL_VARIABLE(PETSC_COMM_WORLD));
    if (is_listening)
        nl_petsc_events_start(NL_VARIABLE(petsc_TotalFlops));
    (void)NL_FUNCTION(PetscRegisterFinalize)(detach);
    return true;
}

static nl_function wrap(const char *name, nl_function real)
{
    return is_listening ? nl_wrap_from(nl_petsc_wrappers, name, real) : NULL;
}

NL_EXPORT const nl_backend nestlog_backend = {
    .description = NL_PETSC_DESCRIPTION, .fits = fits, .start = start, .wrap = wrap};

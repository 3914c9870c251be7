/* The entry point that PetscInitialize calls when it is given -dll_prepend with this library. */
#include <petscsys.h>
#include <stdio.h>

#include "adapters/export.h"
#include "adapters/petsc/events.h"
#include "adapters/symbols.h"

/* The adapter reads PETSc's structures, which change with the minor version and with the size of PetscInt. */
static bool is_the_petsc_of_the_build(void)
{
    __typeof__(PetscDataTypeGetSize) *get_size = NL_FUNCTION(PetscDataTypeGetSize);
    __typeof__(PetscGetVersionNumber) *get_version = NL_FUNCTION(PetscGetVersionNumber);
    size_t int_size = 0;
    PetscInt major = 0, minor = 0;
    return get_size && get_version && !get_size(PETSC_INT, &int_size) && int_size == sizeof(PetscInt) &&
           !get_version(&major, &minor, NULL, NULL) && major == PETSC_VERSION_MAJOR && minor == PETSC_VERSION_MINOR;
}

static void decline(const char *reason)
{
    /* Not asked of MPI, which may be as foreign as this PETSc. */
    const int *rank = nl_find_variable("PetscGlobalRank");
    if (!rank || *rank == 0)
        fprintf(stderr, "nestlog: PETSc's events are not recorded: %s\n", reason);
}

static bool is_attached; /* the library may be named in more than one option */

static PetscErrorCode detach(void)
{
    is_attached = false;
    nl_petsc_take_flops();
    nl_petsc_stop_listening();
    nestlog_finalize();
    return 0;
}

#define TEXT(number) #number
#define VERSION_TEXT(major, minor) TEXT(major) "." TEXT(minor)
#define BUILT_FOR VERSION_TEXT(PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR)

/* PETSc makes this name from the file's. Any error that it returned would end the program. */
NL_EXPORT PetscErrorCode PetscDLLibraryRegister_nestlog_petsc(void)
{
    if (is_attached)
        return 0;
    const double *flops = NL_VARIABLE(petsc_TotalFlops);
    if (!flops || !is_the_petsc_of_the_build()) {
        decline("nestlog was built for a shared PETSc " BUILT_FOR "; build it with the program's PETSc");
        return 0;
    }
    is_attached = true;
    nestlog_init(*NL_VARIABLE(PETSC_COMM_WORLD));
    nl_petsc_events_start(flops);
    if (!nl_petsc_listen())
        decline("PETSc would not take another log handler");
    (void)NL_FUNCTION(PetscRegisterFinalize)(detach);
    return 0;
}

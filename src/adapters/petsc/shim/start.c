/* What PETSc loads when it is given -dll_prepend with this library. It picks the backend that fits that PETSc. */
#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

#include "adapters/shared/binding.h"
#include "adapters/shared/shim.h"
#include "loader/symbols.h"

const char nl_shim_hallmark[] = "Petsc";

/* The adapter hears of these at once when it is preloaded. */
NL_ENTRY(PetscLogStagePush, PetscLogStagePush, (nl_word stage), (stage))
NL_ENTRY(PetscLogStagePop, PetscLogStagePop, (void), ())
NL_ENTRY(PetscLogDefaultBegin, PetscLogDefaultBegin, (void), ())
NL_ENTRY(PetscLogNestedBegin, PetscLogNestedBegin, (void), ())
NL_ENTRY(PetscLogIsActive, PetscLogIsActive, (nl_word answer), (answer))
NL_ENTRY(PetscLogView, PetscLogView, (nl_word viewer), (viewer))

static const nl_backend *start_first_that_fits(const char *folder)
{
    const nl_backend *started = NULL;
    DIR *backends = opendir(folder);
    for (const struct dirent *file; backends && !started && (file = readdir(backends));) {
        char path[PATH_MAX + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s/%s", folder, file->d_name);
        const nl_backend *backend = fnmatch(NL_PETSC_BACKENDS, file->d_name, 0) == 0 ? nl_backend_load(path) : NULL;
        if (backend && backend->fits() && backend->start())
            started = backend;
    }
    if (backends)
        closedir(backends);
    return started;
}

/* PetscInitialize calls this, by a name that it makes from the file's. Any error would end the program. */
NL_EXPORT int PetscDLLibraryRegister_nestlog_petsc(void)
{
    if (nl_library_at(__builtin_return_address(0)) != nl_library_at(nl_find_symbol("PetscDLLibraryOpen"))) {
        nl_shim_warn("PETSc's events are not recorded: they are of the program's second PETSc, or of a static one");
        return 0;
    }
    char folder[PATH_MAX];
    const nl_backend *backend = nl_shim_folder(folder, sizeof folder) ? start_first_that_fits(folder) : NULL;
    if (backend)
        nl_shim_attach(backend);
    else
        nl_shim_warn("PETSc's events are not recorded: this install has no adapter that fits the program's PETSc; "
                     "see nestlog doctor");
    return 0;
}

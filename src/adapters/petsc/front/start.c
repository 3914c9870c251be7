/* What PETSc loads when it is given -dll_prepend with this library. It picks the module that fits that PETSc. */
#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

#include "adapters/front/front.h"

/* The adapter hears of these at once when it is preloaded. */
NL_ENTRY(PetscLogStagePush, PetscLogStagePush, (nl_word stage), (stage))
NL_ENTRY(PetscLogStagePop, PetscLogStagePop, (void), ())
NL_ENTRY(PetscLogDefaultBegin, PetscLogDefaultBegin, (void), ())
NL_ENTRY(PetscLogNestedBegin, PetscLogNestedBegin, (void), ())
NL_ENTRY(PetscLogIsActive, PetscLogIsActive, (nl_word answer), (answer))
NL_ENTRY(PetscLogView, PetscLogView, (nl_word viewer), (viewer))

static const nl_module *start_first_that_fits(const char *folder)
{
    const nl_module *started = NULL;
    DIR *modules = opendir(folder);
    for (const struct dirent *file; modules && !started && (file = readdir(modules));) {
        char path[PATH_MAX + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s/%s", folder, file->d_name);
        const nl_module *module = fnmatch(NL_PETSC_MODULES, file->d_name, 0) == 0 ? nl_module_load(path) : NULL;
        if (module && module->fits() && module->start())
            started = module;
    }
    if (modules)
        closedir(modules);
    return started;
}

/* PetscInitialize calls this, by a name that it makes from the file's. Any error would end the program. */
NL_EXPORT int PetscDLLibraryRegister_nestlog_petsc(void)
{
    char folder[PATH_MAX];
    const nl_module *module = nl_front_folder(folder, sizeof folder) ? start_first_that_fits(folder) : NULL;
    if (module)
        nl_front_attach(module);
    else
        nl_front_say("PETSc's events are not recorded: this install has no adapter that fits the program's PETSc; "
                     "see nestlog doctor");
    return 0;
}

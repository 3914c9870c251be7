/* A *backend* is the part of an adapter that is built for one family of MPI, or one build of PETSc. It lies in
 * lib/nestlog. A shim (adapters/shared/shim.h) loads the one that fits the program, and finds this in it as
 * nestlog_backend. */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define NL_BACKEND_FOLDER "nestlog"
#define NL_MPI_BACKEND "mpi-%s.so" /* with the word of a family */
#define NL_PETSC_BACKENDS "petsc-*.so"
#define NL_PETSC_PER_RANK                                                                      \
    "-nestlog_per_rank" /* an option of PETSc, by which `nestlog run` tells those of all ranks \
                         */

typedef void (*nl_function)(void);

typedef struct {
    const char *description;

    /* Whether the program's library is one that it was built for. Changes nothing. */
    bool (*fits)(void);

    /* False if it found, after all, that it cannot record. */
    bool (*start)(void);

    /* The same for a site (base/site.h). Only MPI's has it. */
    bool (*start_for_site)(void);

    /* The function to call in place of `real`, which has this name; or NULL to leave it alone. */
    nl_function (*wrap)(const char *name, nl_function real);
} nl_backend;

/* NULL if it cannot be loaded, and then dlerror says why. */
static inline const nl_backend *nl_backend_load(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return library ? dlsym(library, "nestlog_backend") : NULL;
}

/* A wrapper, and where it finds the function that it wraps. */
typedef struct {
    const char *name;
    nl_function wrapper;
    _Atomic nl_function *real;
} nl_wrapper;

/* For `wrap`. The list ends with one that has no name. */
static inline nl_function nl_wrap_from(const nl_wrapper *list, const char *name, nl_function real)
{
    for (; list->name; list++) {
        if (strcmp(list->name, name) == 0) {
            *list->real = real;
            return list->wrapper;
        }
    }
    return NULL;
}

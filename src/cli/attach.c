#include "cli/attach.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/site.h"
#include "base/switch.h"
#include "base/without.h"
#include "loader/backend.h"

#define MPI_ADAPTER "libnestlog-mpi-preload.so"
#define START_ADAPTER "libnestlog-start.so"
#define PETSC_ADAPTER "libnestlog-petsc.so"
#define SPECIAL_TO_LOADERS ":;,$\""

typedef char path_text[PATH_MAX];

static bool find_file(path_text path, const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX && access(path, R_OK) == 0;
}

bool nl_find_libraries(path_text folder, nl_error *error)
{
    path_text command, path;
    const char *started_as = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    if (!realpath(started_as, command))
        return nl_fail(error, NESTLOG_ERROR_FILE, "cannot find this command's own file: %s", strerror(errno));
    *strrchr(command, '/') = '\0';
    static const char *const places[] = {NL_LIBRARY_FOLDER, "../lib" /* in a build tree */};
    for (size_t i = 0; i < NL_COUNT(places); i++)
        if (find_file(path, command, places[i]) && realpath(path, folder) && find_file(path, folder, MPI_ADAPTER))
            return true;
    return nl_fail(error, NESTLOG_ERROR_FILE, "cannot find %s/%s/%s, which comes with a build of shared libraries",
                   command, places[0], MPI_ADAPTER);
}

static bool can_be_loaded_from(const char *folder, const char *barred, nl_error *error)
{
    const char *special = strpbrk(folder, barred);
    return !special || nl_fail(error, NESTLOG_ERROR_FILE,
                               "cannot load libraries from %s: loaders give its '%c' a meaning", folder, *special);
}

/* A space would need LD_LIBRARY_PATH, which any job may replace. */
bool nl_find_site_shim(path_text path, nl_error *error)
{
    path_text folder;
    return nl_find_libraries(folder, error) && can_be_loaded_from(folder, SPECIAL_TO_LOADERS " ", error) &&
           (find_file(path, folder, NL_SITE_SHIM) ||
            nl_fail(error, NESTLOG_ERROR_FILE, "cannot find %.800s/" NL_SITE_SHIM, folder));
}

static const char *value_of(const char *variable)
{
    const char *value = getenv(variable);
    return value ? value : "";
}

static bool set_joined(const char *variable, const char *first, const char *separator, const char *second)
{
    nl_string value = {0};
    nl_string_format(&value, "%s%s%s", first, *first && *second ? separator : "", second);
    bool is_set = !value.failed && setenv(variable, nl_string_text(&value), 1) == 0;
    free(value.items);
    return is_set;
}

static bool append(const char *variable, const char *item)
{
    return set_joined(variable, value_of(variable), ":", item);
}

/* This run is the user's own, so the site's shim goes, whichever install it is from. */
static bool leave_site(void)
{
    if (!strstr(value_of("LD_PRELOAD"), NL_SITE_SHIM))
        return true;
    char *theirs = strdup(value_of("LD_PRELOAD")), *rest = theirs;
    bool is_set = theirs && unsetenv("LD_PRELOAD") == 0;
    for (const char *item; is_set && (item = strsep(&rest, ": "));)
        if (*item && strcmp(basename(item), NL_SITE_SHIM) != 0)
            is_set = append("LD_PRELOAD", item);
    free(theirs);
    return is_set;
}

/* After the user's own, since a sanitizer insists on being first. LD_PRELOAD cannot hold a space, but the search path
 * can. */
static bool preload(const char *folder, const char *path)
{
    if (!strchr(path, ' '))
        return append("LD_PRELOAD", path);
    return append("LD_LIBRARY_PATH", folder) && append("LD_PRELOAD", basename(path));
}

static bool tell_sanitizer(void)
{
    return set_joined("ASAN_OPTIONS", NL_ASAN_OPTION, ":", value_of("ASAN_OPTIONS"));
}

/* PETSc keeps one value of an option, so this takes the one that the user has left free. It sends the first rank's
 * options to all, so ranks without nestlog get the adapter too, and must be told not to communicate. */
static bool tell_petsc(const char *path)
{
    const char *theirs = value_of("PETSC_OPTIONS");
    char ours[PATH_MAX + 64];
    snprintf(ours, sizeof ours, "%s \"%s\"%s", strcasestr(theirs, "-dll_prepend") ? "-dll_append" : "-dll_prepend",
             path, nl_is_per_rank() ? " " NL_PETSC_PER_RANK " true" : "");
    return set_joined("PETSC_OPTIONS", ours, " ", theirs);
}

/* NVTX, Kokkos and OpenMP each take one tool. If the user runs another, that keeps its place. */
static bool offer_tool(nl_adapter which, const char *folder, const char *adapter, const char *variable)
{
    path_text path;
    return nl_is_left_out(which) || *value_of(variable) || !find_file(path, folder, adapter) ||
           setenv(variable, path, 1) == 0;
}

/* It has the functions of GCC's runtime too, so a program that finds it first runs on it. */
static bool preload_llvm_openmp(nl_error *error)
{
    static const char *const names[] = {"libomp.so.5", "libomp.so", "libiomp5.so"};
    for (size_t i = 0; i < NL_COUNT(names); i++) {
        void *library = dlopen(names[i], RTLD_LAZY | RTLD_LOCAL);
        struct link_map *object;
        if (library && dlinfo(library, RTLD_DI_LINKMAP, &object) == 0)
            return append("LD_PRELOAD", strpbrk(object->l_name, " :") ? names[i] : object->l_name) ||
                   nl_fail_memory(error);
    }
    return nl_fail(error, NESTLOG_ERROR_FILE, "--llvm-openmp finds no libomp.so; put its folder in LD_LIBRARY_PATH");
}

/* First, since Python runs only one sitecustomize. Ours goes on to the user's. */
static bool tell_python(const char *folder, nl_error *error)
{
    path_text path, real;
    if (!find_file(path, folder, NL_PYTHON_PACKAGE "/_startup") || !realpath(path, real))
        return nl_fail(error, NESTLOG_ERROR_FILE,
                       "--python-functions needs the Python package, and this nestlog was built without it");
    return set_joined("PYTHONPATH", real, ":", value_of("PYTHONPATH")) || nl_fail_memory(error);
}

bool nl_attach_adapters(const nl_request *request, nl_error *error)
{
    path_text folder, path;
    if (!nl_find_libraries(folder, error) || !can_be_loaded_from(folder, SPECIAL_TO_LOADERS, error))
        return false;
    if (!leave_site())
        return nl_fail_memory(error);
    if (request->python_functions && nl_is_switched_on() && !tell_python(folder, error))
        return false;
    if (request->llvm_openmp && !nl_is_left_out(NL_ADAPTER_OPENMP) && !preload_llvm_openmp(error))
        return false;
    bool has_mpi = !nl_is_left_out(NL_ADAPTER_MPI), is_set = tell_sanitizer();
    if (is_set && has_mpi && find_file(path, folder, MPI_ADAPTER))
        is_set = preload(folder, path);
    if (is_set && (!has_mpi || nl_records_without_mpi()) && find_file(path, folder, START_ADAPTER))
        is_set = preload(folder, path);
    if (is_set && !nl_is_left_out(NL_ADAPTER_PETSC) && find_file(path, folder, PETSC_ADAPTER))
        is_set = preload(folder, path) && tell_petsc(path);
    is_set = is_set && offer_tool(NL_ADAPTER_NVTX, folder, NL_NVTX_ADAPTER, "NVTX_INJECTION64_PATH") &&
             offer_tool(NL_ADAPTER_OPENMP, folder, NL_OPENMP_ADAPTER, "OMP_TOOL_LIBRARIES") &&
             (*value_of("KOKKOS_PROFILE_LIBRARY") ||
              offer_tool(NL_ADAPTER_KOKKOS, folder, NL_KOKKOS_ADAPTER, "KOKKOS_TOOLS_LIBS"));
    return is_set || nl_fail_memory(error);
}

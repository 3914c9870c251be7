/* What this install can record, and what it would record of one program. It asks the adapters what they would be asked
 * in that program, with the program's MPI and PETSc loaded but not started. */
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "base/variables.h"
#include "cli/attach.h"
#include "cli/program_libraries.h"
#include "cli/verbs.h"
#include "io/gzip.h"
#include "loader/backend.h"
#include "loader/family.h"
#include "loader/symbols.h"

typedef struct {
    char folder[PATH_MAX];
    glob_t petsc_backends;
} install;

static void print_line(const char *title, const char *text)
{
    nl_string shown = {0};
    nl_text_show(&shown, text, SIZE_MAX);
    printf("  %-10s%s\n", title, nl_string_text(&shown));
    free(shown.items);
}

static bool has_file(const install *own, const char *name)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", own->folder, name);
    return access(path, R_OK) == 0;
}

static bool has_family(const install *own, nl_mpi_family family)
{
    char name[64];
    snprintf(name, sizeof name, NL_BACKEND_FOLDER "/" NL_MPI_BACKEND, nl_family_names[family].word);
    return has_file(own, name);
}

static void print_install(const install *own)
{
    printf("nestlog " NL_VERSION " has\n");
    print_line("libraries", own->folder);
    for (nl_mpi_family family = 0; family < NL_MPI_FAMILIES; family++) {
        char line[200];
        bool is_there = has_family(own, family);
        snprintf(line, sizeof line, "%s%s", is_there ? "" : "no adapter for ", nl_family_names[family].title);
        if (is_there || family != NL_OTHER_MPI)
            print_line(family ? "" : "MPI", line);
    }
    for (size_t i = 0; i < own->petsc_backends.gl_pathc; i++) {
        const nl_backend *backend = nl_backend_load(own->petsc_backends.gl_pathv[i]);
        print_line(i ? "" : "PETSc", backend ? backend->description : dlerror());
    }
    if (!own->petsc_backends.gl_pathc)
        print_line("PETSc", "no adapter");
    print_line("NVTX", has_file(own, NL_NVTX_ADAPTER) ? "yes" : "no adapter");
    print_line("Kokkos", has_file(own, NL_KOKKOS_ADAPTER) ? "yes" : "no adapter");
    print_line("OpenMP", has_file(own, NL_OPENMP_ADAPTER) ? "yes" : "no adapter");
    print_line("Python", has_file(own, NL_PYTHON_PACKAGE "/_startup") ? "yes" : "no package");
    print_line("Fortran", has_file(own, "libnestlog-fortran.so.0") ? "yes" : "no module");
#ifdef NL_HAS_STACKS
    print_line("stacks", "yes");
#else
    print_line("stacks", "no: they take a shared build on x86-64 or AArch64 with libunwind and elfutils' libdw");
#endif
    print_line("zlib", nl_gzip_is_there() ? "yes" : "no: .gz files cannot be read or written");
#ifdef NL_HAS_PAPI
    print_line("PAPI", "yes");
#else
    print_line("PAPI", "no");
#endif
}

/* Those whose file's name holds `word`. */
static void load_libraries(const nl_string *paths, const char *word)
{
    for (const char *line = nl_string_text(paths); *line; line += strcspn(line, "\n") + 1) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s", (int)strcspn(line, "\n"), line);
        const char *name = basename(path);
        if (strncmp(name, "lib", 3) == 0 && strstr(name, word) && !strstr(name, "nestlog") &&
            !dlopen(path, RTLD_LAZY | RTLD_LOCAL))
            print_line("note", dlerror());
    }
}

static void print_library_with(const char *title, const char *version, void *symbol)
{
    Dl_info library;
    char line[PATH_MAX + 200];
    snprintf(line, sizeof line, "%s%s%s", version, *version ? ", " : "",
             dladdr(symbol, &library) ? library.dli_fname : "");
    print_line(title, line);
}

static void print_mpi(const install *own)
{
    nl_mpi mpi;
    if (nl_mpi_find(&mpi)) {
        print_library_with("MPI", mpi.version, nl_find_symbol("PMPI_Initialized"));
        print_line("", has_family(own, mpi.family)
                           ? "its calls would be recorded"
                           : "its calls would not be recorded: name its mpicc in NESTLOG_MPI_COMPILERS when you build");
    } else if (nl_find_symbol("MPI_Init")) {
        print_library_with("MPI", "stubs", nl_find_symbol("MPI_Init"));
        print_line("", "its calls would not be recorded");
    } else {
        print_line("MPI",
                   "none at its start; one that it loads later, or that a script starts, is recorded if it has an "
                   "adapter, and one that is linked statically is not");
    }
}

static void print_petsc(const install *own)
{
    int (*get_version)(char *text, size_t size) =
        __extension__(int (*)(char *, size_t)) nl_find_symbol("PetscGetVersion");
    char version[256] = "";
    if (!get_version || get_version(version, sizeof version) != 0) {
        print_line("PETSc", "none at its start");
        return;
    }
    version[strcspn(version, ",")] = '\0';
    print_library_with("PETSc", version, nl_find_symbol("PetscGetVersion"));
    bool fits = false;
    for (size_t i = 0; i < own->petsc_backends.gl_pathc; i++) {
        const nl_backend *backend = nl_backend_load(own->petsc_backends.gl_pathv[i]);
        fits |= backend && backend->fits();
    }
    print_line("", fits ? "its stages, events and flops would be recorded"
                        : "its events would not be recorded: name its prefix in NESTLOG_PETSC_DIRS when you build");
}

/* By the file itself, since conda's libgomp may be a link to LLVM's. */
static void print_openmp(const nl_string *paths)
{
    bool has_gccs = false, takes_tools = false;
    for (const char *line = nl_string_text(paths); *line; line += strcspn(line, "\n") + 1) {
        char path[PATH_MAX], real[PATH_MAX];
        snprintf(path, sizeof path, "%.*s", (int)strcspn(line, "\n"), line);
        const char *file = realpath(path, real) ? real : path;
        has_gccs = has_gccs || strstr(file, "/libgomp.so");
        takes_tools = takes_tools || strstr(file, "/libomp.so") || strstr(file, "/libiomp5.so");
    }
    if (has_gccs)
        print_line("OpenMP",
                   "GCC's runtime: waits at barriers would be timed, and regions be events only with --llvm-openmp");
    else if (takes_tools)
        print_line("OpenMP", "its parallel regions would be recorded");
}

static void print_program(const install *own, const char *program, const nl_string *paths)
{
    nl_string shown = {0};
    nl_text_show(&shown, program, SIZE_MAX);
    printf("\n%s would load\n", nl_string_text(&shown));
    free(shown.items);
    load_libraries(paths, "mpi");
    print_mpi(own);
    load_libraries(paths, "petsc");
    print_petsc(own);
    print_openmp(paths);
    if (strstr(nl_string_text(paths), "/libnestlog.so"))
        print_line("nestlog", "the events that it marks would be recorded");
}

nl_outcome nl_verb_doctor(const nl_request *request, nl_error *error)
{
    install own = {0};
    nl_string paths = {0}, slips = {0};
    const char *program = request->words[0];
    bool done = nl_find_libraries(own.folder, error) && (!program || nl_program_libraries(&paths, program, error));
    if (done) {
        char pattern[PATH_MAX + 64];
        snprintf(pattern, sizeof pattern, "%s/" NL_BACKEND_FOLDER "/" NL_PETSC_BACKENDS, own.folder);
        glob(pattern, 0, NULL, &own.petsc_backends);
        print_install(&own);
        if (program)
            print_program(&own, program, &paths);
        globfree(&own.petsc_backends);
        fflush(stdout);
        nl_variables_check(&slips);
        nl_warn_lines(&slips);
    }
    free(paths.items);
    free(slips.items);
    return done ? NL_DONE : NL_FAILED;
}

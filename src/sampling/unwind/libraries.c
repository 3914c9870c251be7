#include "sampling/unwind/libraries.h"

#include <fnmatch.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "base/array.h"
#include "sampling/unwind/safe_read.h"

enum { MOST_LIBRARIES = 8192 }; /* different ones, or at different addresses, in a whole run */

static nl_library libraries[MOST_LIBRARIES];
static _Atomic uint32_t count;
static _Atomic uint64_t changes; /* the loader's, at the last whole refresh */

_Atomic uint64_t nl_libraries_unloaded;

/* The linker's names for the ends of the section of NL_PASSES_ON. */
#define OF_THIS_OBJECT __attribute__((weak, visibility("hidden")))
extern const char __start_nl_hooks[] OF_THIS_OBJECT; /* NOLINT(bugprone-reserved-identifier) */
extern const char __stop_nl_hooks[] OF_THIS_OBJECT;  /* NOLINT(bugprone-reserved-identifier) */

static nl_library_role role_of(const char *path)
{
    static const struct {
        const char *pattern;
        nl_library_role role;
    } known[] = {{"*/libnestlog.so*", NL_OUR_LIBRARY},
                 {"*/libnestlog-*.so*", NL_OUR_ADAPTER},
                 {"*/nestlog/mpi-*.so", NL_OUR_ADAPTER},
                 {"*/nestlog/petsc-*.so", NL_OUR_ADAPTER},
                 {"*/nestlog/_native.*so", NL_OUR_ADAPTER},
                 {"*/libmpi[._-]*so*", NL_MPI_LIBRARY},
                 {"*/libmpich*.so*", NL_MPI_LIBRARY},
                 {"*/libmpifort*.so*", NL_MPI_LIBRARY},
                 {"*/libgomp[.-]*so*", NL_OPENMP_RUNTIME},
                 {"*/libomp[.-]*so*", NL_OPENMP_RUNTIME},
                 {"*/libiomp5*.so*", NL_OPENMP_RUNTIME},
                 {"*/libc[.-]*so*", NL_C_LIBRARY},
                 {"*/libpthread*", NL_C_LIBRARY},
                 {"*/ld-linux*", NL_C_LIBRARY},
                 {"linux-vdso*", NL_C_LIBRARY}};
    for (size_t i = 0; i < NL_COUNT(known); i++)
        if (fnmatch(known[i].pattern, path, 0) == 0)
            return known[i].role;
    return NL_PROGRAMS_CODE;
}

/* With the modules of its standard library, and the bindings that only pass a call on. */
static bool is_part_of_python(const char *path)
{
    static const char *const files[] = {"python", "python[23]*", "libpython[23]*", "libffi*", "_cffi_backend*"};
    static const char *const folders[] = {"/lib-dynload/", "/mpi4py/", "/petsc4py/", "/slepc4py/", "/greenlet/"};
    for (size_t i = 0; i < NL_COUNT(files); i++)
        if (fnmatch(files[i], basename(path), 0) == 0)
            return true;
    for (size_t i = 0; i < NL_COUNT(folders); i++)
        if (strstr(path, folders[i]))
            return true;
    return false;
}

/* Linkers write it in one way: a version, three encodings, a pointer, a count, and the sorted pairs. */
static void read_table(nl_library *library, uintptr_t start)
{
    static const unsigned char usual[] = {1, 0x1b, 0x03, 0x3b};
    const char *head = nl_pointer_to(start);
    if (memcmp(head, usual, sizeof usual) != 0)
        return;
    memcpy(&library->table_entries, head + 8, sizeof library->table_entries);
    library->table_base = start;
    library->table = start + 12;
}

/* Without printf, since each load of a library reads those of all. */
static void read_build_id(nl_library *library, const ElfW(Phdr) * part)
{
    const unsigned char *at = nl_pointer_to(library->base + part->p_vaddr), *end = at + part->p_memsz;
    for (ElfW(Nhdr) note; part->p_align <= 4 && at + sizeof note <= end; at += (note.n_descsz + 3) / 4 * 4) {
        memcpy(&note, at, sizeof note);
        at += sizeof note + (note.n_namesz + 3) / 4 * 4;
        bool is_id = note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" && at + note.n_descsz <= end;
        for (size_t i = 0; is_id && i < NL_MIN(2 * (size_t)note.n_descsz, NL_BUILD_ID_DIGITS); i++)
            library->build_id[i] = "0123456789abcdef"[i % 2 ? at[i / 2] % 16 : at[i / 2] / 16];
    }
}

static void read_parts(nl_library *library, const struct dl_phdr_info *object)
{
    NL_EACH (const ElfW(Phdr), part, object->dlpi_phdr, object->dlpi_phnum) {
        uintptr_t start = library->base + part->p_vaddr;
        if (part->p_type == PT_LOAD && part->p_flags & PF_X) {
            library->code_start = NL_MIN(library->code_start, start);
            library->code_end = NL_MAX(library->code_end, start + part->p_memsz);
        } else if (part->p_type == PT_GNU_EH_FRAME) {
            read_table(library, start);
        } else if (part->p_type == PT_NOTE) {
            read_build_id(library, part);
        }
    }
}

static bool is_same(const nl_library *a, const nl_library *b)
{
    return a->base == b->base && a->code_end == b->code_end && a->table == b->table &&
           strcmp(a->build_id, b->build_id) == 0;
}

typedef struct {
    uint64_t changes, unloaded;
} round_of_listing;

/* The loader holds its lock here, so there is one writer at a time. */
static int list_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    round_of_listing *round = data;
    *round = (round_of_listing){.changes = object->dlpi_adds + object->dlpi_subs, .unloaded = object->dlpi_subs};
    if (round->changes == changes)
        return 1;
    nl_library found = {.base = object->dlpi_addr, .code_start = UINTPTR_MAX, .build_id = "-", .seen = round->changes};
    read_parts(&found, object);
    for (uint32_t i = 0; i < count; i++) {
        if (is_same(&libraries[i], &found)) {
            libraries[i].seen = round->changes;
            return 0;
        }
    }
    if (count == MOST_LIBRARIES)
        return 0;
    const char *name = *object->dlpi_name ? object->dlpi_name : "/proc/self/exe";
    if ((found.path = *name == '/' && *object->dlpi_name ? NULL : realpath(name, NULL)) ||
        (found.path = strdup(name))) {
        found.role = role_of(found.path);
        found.is_part_of_python = is_part_of_python(found.path);
        found.is_vdso = found.base == getauxval(AT_SYSINFO_EHDR);
        found.is_executable = !*object->dlpi_name;
        memcpy(&libraries[count], &found, sizeof found);
        count++;
    }
    return 0;
}

void nl_libraries_refresh(void)
{
    round_of_listing round = {0};
    dl_iterate_phdr(list_object, &round);
    changes = round.changes;
    nl_libraries_unloaded = round.unloaded;
}

const nl_library *nl_library_of(uintptr_t address)
{
    NL_EACH (const nl_library, library, libraries, count)
        if (address >= library->code_start && address < library->code_end && library->seen >= changes)
            return library;
    return NULL;
}

nl_library_role nl_role_at(uintptr_t address)
{
    if (address >= (uintptr_t)__start_nl_hooks && address < (uintptr_t)__stop_nl_hooks)
        return NL_OUR_HOOK;
    const nl_library *library = nl_library_of(address);
    return library ? library->role : NL_PROGRAMS_CODE;
}

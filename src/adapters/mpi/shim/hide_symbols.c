#include "adapters/mpi/shim/hide_symbols.h"

#include <dlfcn.h>
#include <string.h>

#include "loader/object.h"

enum { MOST_MISSING = 1024 };

typedef struct {
    void *library;
    struct dl_phdr_info ours;
    uintptr_t entries[MOST_MISSING];
    int count;
} hiding;

static int find_ours(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    static const char anchor;
    ((hiding *)data)->ours = *loaded;
    return nl_object_holds(loaded, &anchor);
}

/* The dynamic loader skips a symbol whose value is 0, so later look-ups do not find it. */
static void hide_entries(hiding *work)
{
    nl_object ours = nl_object_read(&work->ours);
    uint32_t count = ours.hashes && ours.symbols && ours.names ? ours.hashes[1] : 0;
    for (uint32_t i = 0; i < count && work->count < MOST_MISSING; i++) {
        ElfW(Sym) *symbol = &ours.symbols[i];
        const char *name = ours.names + symbol->st_name;
        bool is_for_c = strncmp(name, "MPI", 3) == 0 && strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
        if (symbol->st_value && is_for_c && !dlsym(work->library, name)) {
            work->entries[work->count++] = work->ours.dlpi_addr + symbol->st_value;
            nl_object_store(&ours, &symbol->st_value, 0);
        }
    }
    dlerror();
}

static int clear_references(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    const hiding *work = data;
    nl_object theirs = nl_object_read(loaded);
    for (int table = 0; table < NL_RELOCATION_TABLES; table++) {
        for (size_t i = 0; i < theirs.relocation_counts[table]; i++) {
            const ElfW(Rela) *relocation = &theirs.relocations[table][i];
            const ElfW(Sym) *symbol = nl_object_symbol(&theirs, relocation);
            if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || strncmp(theirs.names + symbol->st_name, "MPI", 3) != 0)
                continue;
            ElfW(Addr) *word = nl_object_word(&theirs, relocation);
            for (int entry = 0; entry < work->count; entry++)
                if (*word == work->entries[entry])
                    nl_object_store(&theirs, word, 0);
        }
    }
    return 0;
}

void nl_hide_missing_symbols(void *library)
{
    static hiding work;
    work.library = library;
    dl_iterate_phdr(find_ours, &work);
    hide_entries(&work);
    if (work.count)
        dl_iterate_phdr(clear_references, &work);
}

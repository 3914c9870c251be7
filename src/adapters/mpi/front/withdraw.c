#include "adapters/mpi/front/withdraw.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const struct dl_phdr_info *loaded;
    ElfW(Sym) * symbols;
    const char *names;
    const uint32_t *hashes;
    const ElfW(Rela) * relocations[2]; /* those of data, and those of calls */
    size_t relocation_bytes[2];
} object;

static void *at(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static const ElfW(Phdr) * segment_with(const struct dl_phdr_info *loaded, ElfW(Word) type, const void *address)
{
    for (const ElfW(Phdr) *segment = loaded->dlpi_phdr; segment < loaded->dlpi_phdr + loaded->dlpi_phnum; segment++) {
        uintptr_t offset = (uintptr_t)address - loaded->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == type && (!address || offset < segment->p_memsz))
            return segment;
    }
    return NULL;
}

static object read_object(const struct dl_phdr_info *loaded)
{
    object found = {.loaded = loaded};
    const ElfW(Phdr) *segment = segment_with(loaded, PT_DYNAMIC, NULL);
    for (const ElfW(Dyn) *item = segment ? at(loaded->dlpi_addr + segment->p_vaddr) : NULL; item && item->d_tag;
         item++) {
        uintptr_t value = item->d_un.d_ptr;
        void *address = at(value < loaded->dlpi_addr ? value + loaded->dlpi_addr : value); /* glibc has added it */
        if (item->d_tag == DT_SYMTAB)
            found.symbols = address;
        else if (item->d_tag == DT_STRTAB)
            found.names = address;
        else if (item->d_tag == DT_HASH)
            found.hashes = address;
        else if (item->d_tag == DT_RELA || item->d_tag == DT_JMPREL)
            found.relocations[item->d_tag == DT_JMPREL] = address;
        else if (item->d_tag == DT_RELASZ || item->d_tag == DT_PLTRELSZ)
            found.relocation_bytes[item->d_tag == DT_PLTRELSZ] = value;
    }
    return found;
}

static uintptr_t page_of(uintptr_t address)
{
    return address & ~(uintptr_t)(sysconf(_SC_PAGESIZE) - 1);
}

/* As the loader left it. It protects only the whole pages of what is read-only after relocation. */
static int protection_of(const object *within, const void *address)
{
    const ElfW(Phdr) *sealed = segment_with(within->loaded, PT_GNU_RELRO, address);
    if (sealed && (uintptr_t)address < page_of(within->loaded->dlpi_addr + sealed->p_vaddr + sealed->p_memsz))
        return PROT_READ;
    const ElfW(Phdr) *segment = segment_with(within->loaded, PT_LOAD, address);
    ElfW(Word) flags = segment ? segment->p_flags : 0;
    return PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
}

static void clear(const object *within, ElfW(Addr) * word)
{
    void *page = at(page_of((uintptr_t)word));
    int protection = protection_of(within, word);
    if (mprotect(page, 1, protection | PROT_WRITE) != 0)
        return;
    *word = 0;
    mprotect(page, 1, protection);
}

enum { MOST_MISSING = 1024 };

typedef struct {
    void *library;
    struct dl_phdr_info ours;
    uintptr_t entries[MOST_MISSING];
    int count;
} withdrawal;

static int find_ours(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    static const char anchor;
    ((withdrawal *)data)->ours = *loaded;
    return segment_with(loaded, PT_LOAD, &anchor) != NULL;
}

/* The loader passes over a symbol that has no value. */
static void hide_entries(withdrawal *work)
{
    object ours = read_object(&work->ours);
    uint32_t count = ours.hashes && ours.symbols && ours.names ? ours.hashes[1] : 0;
    for (uint32_t i = 0; i < count && work->count < MOST_MISSING; i++) {
        ElfW(Sym) *symbol = &ours.symbols[i];
        const char *name = ours.names + symbol->st_name;
        bool is_for_c = strncmp(name, "MPI", 3) == 0 && strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
        if (symbol->st_value && is_for_c && !dlsym(work->library, name)) {
            work->entries[work->count++] = work->ours.dlpi_addr + symbol->st_value;
            clear(&ours, &symbol->st_value);
        }
    }
    dlerror();
}

static int clear_references(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    const withdrawal *work = data;
    object theirs = read_object(loaded);
    for (int table = 0; table < 2 && theirs.symbols && theirs.names; table++) {
        for (size_t i = 0; theirs.relocations[table] && i < theirs.relocation_bytes[table] / sizeof(ElfW(Rela)); i++) {
            const ElfW(Rela) *relocation = &theirs.relocations[table][i];
            const ElfW(Sym) *symbol = &theirs.symbols[ELF64_R_SYM(relocation->r_info)];
            if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || strncmp(theirs.names + symbol->st_name, "MPI", 3) != 0)
                continue;
            ElfW(Addr) *word = at(loaded->dlpi_addr + relocation->r_offset);
            for (int entry = 0; entry < work->count; entry++)
                if (*word == work->entries[entry])
                    clear(&theirs, word);
        }
    }
    return 0;
}

void nl_withdraw_missing(void *library)
{
    static withdrawal work;
    work.library = library;
    dl_iterate_phdr(find_ours, &work);
    hide_entries(&work);
    if (work.count)
        dl_iterate_phdr(clear_references, &work);
}

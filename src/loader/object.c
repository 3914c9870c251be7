#include "loader/object.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

nl_object nl_object_read(const struct dl_phdr_info *loaded)
{
    const ElfW(Phdr) *segment = segment_with(loaded, PT_DYNAMIC, NULL);
    nl_object found = {.loaded = *loaded, .dynamic = segment ? at(loaded->dlpi_addr + segment->p_vaddr) : NULL};
    size_t soname = 0, without_symbol = 0;
    for (const ElfW(Dyn) *item = found.dynamic; item && item->d_tag; item++) {
        uintptr_t value = item->d_un.d_ptr;
        void *address = at(value < loaded->dlpi_addr ? value + loaded->dlpi_addr : value); /* glibc has added it */
        if (item->d_tag == DT_SYMTAB)
            found.symbols = address;
        else if (item->d_tag == DT_STRTAB)
            found.names = address;
        else if (item->d_tag == DT_STRSZ)
            found.names_bytes = value;
        else if (item->d_tag == DT_SONAME)
            soname = value;
        else if (item->d_tag == DT_GNU_HASH)
            found.gnu_hashes = address;
        else if (item->d_tag == DT_HASH)
            found.hashes = address;
        else if (item->d_tag == DT_RELA || item->d_tag == DT_JMPREL)
            found.relocations[item->d_tag == DT_JMPREL] = address;
        else if (item->d_tag == DT_RELACOUNT)
            without_symbol = value;
        else if (item->d_tag == DT_RELASZ || item->d_tag == DT_PLTRELSZ)
            found.relocation_counts[item->d_tag == DT_PLTRELSZ] = value / sizeof(ElfW(Rela));
    }
    if (without_symbol && without_symbol <= found.relocation_counts[NL_OF_DATA]) {
        found.relocations[NL_OF_DATA] += without_symbol;
        found.relocation_counts[NL_OF_DATA] -= without_symbol;
    }
    if (!found.symbols || !found.names || sizeof(void *) != sizeof(Elf64_Addr))
        found.relocation_counts[NL_OF_DATA] = found.relocation_counts[NL_OF_CALLS] = 0;
    found.soname = found.names && soname ? found.names + soname : NULL;
    return found;
}

typedef struct {
    const void *address;
    nl_object found;
} search;

static int read_if_it_holds(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    search *work = data;
    if (!nl_object_holds(loaded, work->address))
        return 0;
    work->found = nl_object_read(loaded);
    return 1;
}

nl_object nl_object_at(const void *address)
{
    search work = {.address = address};
    dl_iterate_phdr(read_if_it_holds, &work);
    return work.found;
}

static void *symbol_if_named(const nl_object *object, uint32_t index, int type, const char *name)
{
    const ElfW(Sym) *symbol = &object->symbols[index];
    bool has_type = ELF64_ST_TYPE(symbol->st_info) == type || ELF64_ST_TYPE(symbol->st_info) == STT_NOTYPE;
    bool is_exported = symbol->st_shndx != SHN_UNDEF && symbol->st_value && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL;
    return has_type && is_exported && strcmp(object->names + symbol->st_name, name) == 0
               ? at(object->loaded.dlpi_addr + symbol->st_value)
               : NULL;
}

/* The table has a header of four words, a Bloom filter, the first symbol of each bucket, and each symbol's hash, whose
 * lowest bit marks the end of a bucket. */
static void *symbol_by_gnu_hash(const nl_object *object, int type, const char *name)
{
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    uint32_t bucket_count = object->gnu_hashes[0], first_hashed = object->gnu_hashes[1];
    const uint32_t *buckets = object->gnu_hashes + 4 + object->gnu_hashes[2] * (sizeof(ElfW(Addr)) / sizeof(uint32_t));
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        uint32_t its_hash = buckets[bucket_count + index - first_hashed];
        void *found = (its_hash | 1) == (hash | 1) ? symbol_if_named(object, index, type, name) : NULL;
        if (found || its_hash & 1)
            return found;
    }
    return NULL;
}

static void *find_symbol(const nl_object *object, int type, const char *name)
{
    if (!object->symbols || !object->names)
        return NULL;
    if (object->gnu_hashes)
        return symbol_by_gnu_hash(object, type, name);
    void *found = NULL;
    for (uint32_t index = 0; !found && object->hashes && index < object->hashes[1]; index++)
        found = symbol_if_named(object, index, type, name);
    return found;
}

void *nl_object_function(const nl_object *object, const char *name)
{
    return find_symbol(object, STT_FUNC, name);
}

void *nl_object_variable(const nl_object *object, const char *name)
{
    return find_symbol(object, STT_OBJECT, name);
}

bool nl_object_mentions(const nl_object *object, const char *text)
{
    return object->names && memmem(object->names, object->names_bytes, text, strlen(text));
}

static uintptr_t page_of(uintptr_t address)
{
    return address & ~(uintptr_t)(sysconf(_SC_PAGESIZE) - 1);
}

/* As the loader left it. It protects only the whole pages of what is read-only after relocation. */
static int protection_of(const nl_object *object, const void *address)
{
    const ElfW(Phdr) *sealed = segment_with(&object->loaded, PT_GNU_RELRO, address);
    if (sealed && (uintptr_t)address < page_of(object->loaded.dlpi_addr + sealed->p_vaddr + sealed->p_memsz))
        return PROT_READ;
    const ElfW(Phdr) *segment = segment_with(&object->loaded, PT_LOAD, address);
    ElfW(Word) flags = segment ? segment->p_flags : 0;
    return PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
}

void nl_object_store(const nl_object *object, ElfW(Addr) * word, ElfW(Addr) value)
{
    void *page = at(page_of((uintptr_t)word));
    int protection = protection_of(object, word);
    if (mprotect(page, 1, protection | PROT_WRITE) != 0)
        return;
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
    mprotect(page, 1, protection);
}

bool nl_object_holds(const struct dl_phdr_info *loaded, const void *address)
{
    return segment_with(loaded, PT_LOAD, address);
}

ElfW(Addr) * nl_object_word(const nl_object *object, const ElfW(Rela) * relocation)
{
    return at(object->loaded.dlpi_addr + relocation->r_offset);
}

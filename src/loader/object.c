#include "loader/object.h"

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
    nl_object found = {.loaded = loaded};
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
            found.relocation_counts[item->d_tag == DT_PLTRELSZ] = value / sizeof(ElfW(Rela));
    }
    if (!found.symbols || !found.names || sizeof(void *) != sizeof(Elf64_Addr))
        found.relocation_counts[NL_OF_DATA] = found.relocation_counts[NL_OF_CALLS] = 0;
    return found;
}

static uintptr_t page_of(uintptr_t address)
{
    return address & ~(uintptr_t)(sysconf(_SC_PAGESIZE) - 1);
}

/* As the loader left it. It protects only the whole pages of what is read-only after relocation. */
static int protection_of(const nl_object *object, const void *address)
{
    const ElfW(Phdr) *sealed = segment_with(object->loaded, PT_GNU_RELRO, address);
    if (sealed && (uintptr_t)address < page_of(object->loaded->dlpi_addr + sealed->p_vaddr + sealed->p_memsz))
        return PROT_READ;
    const ElfW(Phdr) *segment = segment_with(object->loaded, PT_LOAD, address);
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

const ElfW(Sym) * nl_object_symbol(const nl_object *object, const ElfW(Rela) * relocation)
{
    return &object->symbols[ELF64_R_SYM(relocation->r_info)];
}

ElfW(Addr) * nl_object_word(const nl_object *object, const ElfW(Rela) * relocation)
{
    return at(object->loaded->dlpi_addr + relocation->r_offset);
}

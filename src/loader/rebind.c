#include "loader/rebind.h"

#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const char *name;
    nl_function original, replacement;
} rebinding;

typedef struct {
    uintptr_t base, sealed_start, sealed_end; /* the loader makes those pages read-only once it has filled them */
    uintptr_t tags[DT_NUM];
} object_tables;

static uintptr_t page_of(uintptr_t address)
{
    return address - address % (uintptr_t)getpagesize();
}

static void *at(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Some loaders have added the base already. */
static const void *table_of(const object_tables *object, int tag)
{
    return at(object->tags[tag] < object->base ? object->base + object->tags[tag] : object->tags[tag]);
}

static void fill(const object_tables *object, nl_function *slot, nl_function function)
{
    uintptr_t page = page_of((uintptr_t)slot);
    bool is_sealed = page >= object->sealed_start && page < object->sealed_end;
    if (is_sealed && mprotect(at(page), 1, PROT_READ | PROT_WRITE) != 0)
        return;
    __atomic_store_n(slot, function, __ATOMIC_RELEASE);
    if (is_sealed)
        mprotect(at(page), 1, PROT_READ);
}

/* A symbol with a value is the object's own, or stands for the function's address everywhere, and is left alone. */
static void rebind_table(const object_tables *object, int table_tag, int size_tag, const rebinding *wish)
{
    const Elf64_Sym *symbols = table_of(object, DT_SYMTAB);
    const char *names = table_of(object, DT_STRTAB);
    const Elf64_Rela *relocations = table_of(object, table_tag);
    for (size_t i = 0; i < object->tags[size_tag] / sizeof *relocations; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (symbol->st_value || strcmp(names + symbol->st_name, wish->name) != 0)
            continue;
        nl_function *slot = at(object->base + relocations[i].r_offset);
        if (table_tag == DT_JMPREL || (!object->tags[DT_TEXTREL] && *slot == wish->original))
            fill(object, slot, wish->replacement);
    }
}

static int rebind_object(struct dl_phdr_info *info, size_t size, void *wish)
{
    (void)size;
    object_tables object = {.base = info->dlpi_addr};
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++) {
        uintptr_t start = object.base + part->p_vaddr;
        if (part->p_type == PT_GNU_RELRO) {
            object.sealed_start = page_of(start);
            object.sealed_end = page_of(start + part->p_memsz);
        }
        for (const ElfW(Dyn) *entry = at(start); part->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag < DT_NUM)
                object.tags[entry->d_tag] = entry->d_tag == DT_TEXTREL ? 1 : entry->d_un.d_val;
    }
    if (object.tags[DT_PLTREL] == DT_RELA)
        rebind_table(&object, DT_JMPREL, DT_PLTRELSZ, wish);
    rebind_table(&object, DT_RELA, DT_RELASZ, wish);
    return 0;
}

void nl_rebind(const char *name, nl_function original, nl_function replacement)
{
    if (sizeof(void *) == sizeof(Elf64_Addr))
        dl_iterate_phdr(rebind_object, &(rebinding){.name = name, .original = original, .replacement = replacement});
}

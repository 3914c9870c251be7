/* The loader's tables of the executable or a library, as they lie in memory. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

enum { NL_OF_DATA, NL_OF_CALLS, NL_RELOCATION_TABLES };

/* What it lacks is NULL. */
typedef struct {
    const struct dl_phdr_info *loaded;
    ElfW(Sym) * symbols;
    const char *names;
    const uint32_t *hashes;
    const ElfW(Rela) * relocations[NL_RELOCATION_TABLES];
    size_t relocation_counts[NL_RELOCATION_TABLES];
} nl_object;

nl_object nl_object_read(const struct dl_phdr_info *loaded);
bool nl_object_holds(const struct dl_phdr_info *loaded, const void *address);

/* The symbol that a relocation is for, and the slot of the global offset table that it fills. */
const ElfW(Sym) * nl_object_symbol(const nl_object *object, const ElfW(Rela) * relocation);
ElfW(Addr) * nl_object_word(const nl_object *object, const ElfW(Rela) * relocation);

/* Even where the page is read-only. */
void nl_object_store(const nl_object *object, ElfW(Addr) * word, ElfW(Addr) value);

/* The loader's tables of the executable or a library, as they lie in memory. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

enum { NL_OF_DATA, NL_OF_CALLS, NL_RELOCATION_TABLES };

/* What it lacks is NULL. */
typedef struct {
    struct dl_phdr_info loaded;
    const ElfW(Dyn) * dynamic;
    ElfW(Sym) * symbols;
    const char *names, *soname;
    size_t names_bytes;
    const uint32_t *hashes, *gnu_hashes;
    const ElfW(Rela) * relocations[NL_RELOCATION_TABLES]; /* less those at the start that name no symbol */
    size_t relocation_counts[NL_RELOCATION_TABLES];
} nl_object;

nl_object nl_object_read(const struct dl_phdr_info *loaded);
bool nl_object_holds(const struct dl_phdr_info *loaded, const void *address);

/* The one that holds this address. It is all zero if there is none. */
nl_object nl_object_at(const void *address);

/* What it exports by this name, or NULL. Unlike dlsym, these look in no other object, take no lock, and
 * need no handle, whose opening may run constructors out of turn. */
void *nl_object_function(const nl_object *object, const char *name);
void *nl_object_variable(const nl_object *object, const char *name);

/* Whether this text is in the name of any symbol that it exports or imports. */
bool nl_object_mentions(const nl_object *object, const char *text);

/* The symbol that a relocation is for, and the slot of the global offset table that it fills. */
static inline const ElfW(Sym) * nl_object_symbol(const nl_object *object, const ElfW(Rela) * relocation)
{
    return &object->symbols[ELF64_R_SYM(relocation->r_info)];
}

ElfW(Addr) * nl_object_word(const nl_object *object, const ElfW(Rela) * relocation);

/* Even where the page is read-only. */
void nl_object_store(const nl_object *object, ElfW(Addr) * word, ElfW(Addr) value);

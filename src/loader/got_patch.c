#include "loader/got_patch.h"

#include <string.h>

/* One of 64, by the first two letters. A large program imports some 100,000 names, and this rules out nearly all. */
static uint64_t bit_of(const char *name)
{
    return UINT64_C(1) << (5 * (unsigned char)name[0] + (unsigned char)name[1]) % 64;
}

static const nl_redirection *find(const char *name, const nl_redirection *list, size_t count)
{
    for (const nl_redirection *each = list; each < list + count; each++)
        if (*name == *each->name && each->original && strcmp(name, each->name) == 0)
            return each;
    return NULL;
}

/* An original in an object that does not define it is the PLT entry that leads through this very slot. */
static bool is_for(const nl_object *object, const ElfW(Sym) * symbol, const nl_redirection *wish)
{
    if (symbol->st_shndx != SHN_UNDEF)
        return wish->is_for_definer;
    return !nl_object_holds(&object->loaded, __extension__(const void *) wish->original);
}

/* A lazily bound PLT slot still points into its own object. Any other slot that leads elsewhere is left alone, since
 * the loader or another library has a reason: UCX, for one, must hear of each munmap. */
static bool leads_to(const nl_object *object, int table, void *const *slot, nl_function original)
{
    return *slot == __extension__(void *) original || (table == NL_OF_CALLS && nl_object_holds(&object->loaded, *slot));
}

void nl_got_patch(const nl_object *object, const nl_redirection *list, size_t count)
{
    uint64_t imported_bits = 0, defined_bits = 0;
    for (size_t i = 0; i < count; i++) {
        imported_bits |= bit_of(list[i].name);
        defined_bits |= list[i].is_for_definer ? bit_of(list[i].name) : 0;
    }
    for (int table = 0; table < NL_RELOCATION_TABLES; table++) {
        for (size_t i = 0; i < object->relocation_counts[table]; i++) {
            const ElfW(Rela) *relocation = &object->relocations[table][i];
            const ElfW(Sym) *symbol = nl_object_symbol(object, relocation);
            const char *name = object->names + symbol->st_name;
            uint64_t bits = symbol->st_shndx == SHN_UNDEF ? imported_bits : defined_bits;
            if (!bits || !symbol->st_name || !(bits & bit_of(name))) /* reading the name is a cache miss */
                continue;
            const nl_redirection *wish = find(name, list, count);
            ElfW(Addr) *word = nl_object_word(object, relocation);
            if (wish && is_for(object, symbol, wish) && leads_to(object, table, (void *const *)word, wish->original))
                nl_object_store(object, word, (uintptr_t)wish->replacement);
        }
    }
}

#include "loader/got_patch.h"

#include <string.h>

#include "loader/object.h"

typedef struct {
    const char *name;
    uintptr_t original, replacement;
} patch;

/* A symbol that has a value is defined in this object, or its PLT entry is the function's canonical address; both are
 * left alone. A lazily bound PLT slot still points at the resolver, so it is patched whatever it holds. */
static int patch_object(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    const patch *wish = data;
    nl_object object = nl_object_read(loaded);
    for (int table = 0; table < NL_RELOCATION_TABLES; table++) {
        for (size_t i = 0; i < object.relocation_counts[table]; i++) {
            const ElfW(Sym) *symbol = nl_object_symbol(&object, &object.relocations[table][i]);
            if (symbol->st_value || strcmp(object.names + symbol->st_name, wish->name) != 0)
                continue;
            ElfW(Addr) *word = nl_object_word(&object, &object.relocations[table][i]);
            if (table == NL_OF_CALLS || *word == wish->original)
                nl_object_store(&object, word, wish->replacement);
        }
    }
    return 0;
}

void nl_got_patch(const char *name, nl_function original, nl_function replacement)
{
    patch wish = {.name = name, .original = (uintptr_t)original, .replacement = (uintptr_t)replacement};
    dl_iterate_phdr(patch_object, &wish);
}

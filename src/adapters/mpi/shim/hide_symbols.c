#include "adapters/mpi/shim/hide_symbols.h"

#include <dlfcn.h>
#include <string.h>

#include "loader/object.h"

/* The dynamic loader skips a symbol whose value is 0, so later look-ups do not find it. */
void nl_hide_missing_symbols(void *library)
{
    static const char anchor;
    nl_object ours = nl_object_at(&anchor);
    uint32_t count = ours.hashes && ours.symbols && ours.names ? ours.hashes[1] : 0;
    for (uint32_t i = 0; i < count; i++) {
        ElfW(Sym) *symbol = &ours.symbols[i];
        const char *name = ours.names + symbol->st_name;
        bool is_for_c = strncmp(name, "MPI", 3) == 0 && strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
        if (symbol->st_value && is_for_c && !dlsym(library, name))
            nl_object_store(&ours, &symbol->st_value, 0);
    }
    dlerror();
}

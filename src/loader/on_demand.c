#include "loader/on_demand.h"

#include <dlfcn.h>
#include <string.h>

#include "loader/symbols.h"

void *nl_library_open(const char *soname, const char *symbol, nl_library_use use)
{
    void *theirs = use == NL_SHARED_COPY ? nl_library_at(dlsym(RTLD_DEFAULT, symbol)) : NULL;
    return theirs ? theirs : dlopen(soname, RTLD_LOCAL | (use == NL_SHARED_COPY ? RTLD_LAZY : RTLD_NOW));
}

/* With RTLD_NOLOAD the loader still searches, and gives an error only if it finds no file that fits. */
bool nl_library_exists(const char *soname, const char *symbol)
{
#ifdef NL_IS_STATIC
    (void)soname, (void)symbol;
    return true;
#else
    return dlsym(RTLD_DEFAULT, symbol) || dlopen(soname, RTLD_LAZY | RTLD_NOLOAD) || !dlerror();
#endif
}

bool nl_library_bind(const char *soname, nl_library_use use, const char *const *names, size_t count, void *table)
{
    void *library = nl_library_open(soname, names[0], use);
    for (size_t i = 0; library && i < count; i++) {
        void *function = dlsym(library, names[i]);
        if (!function)
            return false;
        memcpy((char *)table + i * sizeof function, &function, sizeof function);
    }
    return library;
}

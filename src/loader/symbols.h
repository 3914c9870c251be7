/* Finds symbols in libraries that we are not linked to. Linking one would load it, and all that it needs, into every
 * process, where it would take the place of the program's own copy. This folder needs only the C library.
 *
 * Python and other hosts of plug-ins load libraries where the global search does not reach, so these look there too.
 * The library in which a symbol is found stays loaded. */
#pragma once

/* The definition that the program would reach without the library that asks, or NULL. */
void *nl_find_next(const char *name);

/* The definition that is in use, which for a variable may be the executable's copy; or NULL. */
void *nl_find_symbol(const char *name);

/* The same, with the declared type. */
#define NL_FUNCTION(name) (__extension__(__typeof__(name) *) nl_find_symbol(#name))
#define NL_VARIABLE(name) ((__typeof__(name) *)nl_find_symbol(#name))

/* A function that the global search finds, or NULL. An executable at a fixed address answers that search with an entry
 * of its PLT, for each function whose address it takes. This is what lies behind such an entry. */
void *nl_find_global_code(const char *name);

/* The definition of the library that was loaded first, global or not; or NULL. What came with a private library uses
 * this one, even if the global search has since been given another. */
void *nl_find_first_loaded(const char *name);

/* A handle for dlsym: of the library that holds the address, or NULL. */
void *nl_library_at(const void *address);

/* A function of the library with that handle, with the declared type. A static build is linked to it. */
#ifdef NL_IS_STATIC
#define NL_FUNCTION_IN(library, name) ((void)(library), name)
#else
#include <dlfcn.h>
#define NL_FUNCTION_IN(library, name) (__extension__(__typeof__(name) *) dlsym(library, #name))
#endif

/* The libraries that we need for ourselves, such as libxml2. Each is loaded at its first use, and out of the program's
 * sight, so that it never takes the place of the program's own copy. A static build is linked to them instead. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    NL_SHARED_COPY, /* the program's if it has one, since two copies would call into each other */
    NL_PRIVATE_COPY /* bound at once, so that a later call never waits for the loader */
} nl_library_use;

/* A handle for dlsym, or NULL. `symbol` is one by which the program's copy is found. */
void *nl_library_open(const char *soname, const char *symbol, nl_library_use use);

/* Whether that would find a library with NL_SHARED_COPY. Loads none. */
bool nl_library_exists(const char *soname, const char *symbol);

/* Fills `table`, which has a function pointer for each of `names`. False unless all were found. */
bool nl_library_bind(const char *soname, nl_library_use use, const char *const *names, size_t count, void *table);

#define NL_POINTER_TO(function) __typeof__(function) *function;
#define NL_QUOTED(symbol) #symbol,
#define NL_SYMBOL_OF(function) NL_QUOTED(function) /* the function's name may be a macro */
#define NL_ADDRESS_OF(function) function,

/* Defines `table`, with a member for each function that FUNCTIONS(X) lists, and `bool load_<table>(void)`, which must
 * have returned true before one is called. */
#ifdef NL_IS_STATIC
#define NL_ON_DEMAND(table, soname, use, FUNCTIONS) \
    static const struct {                           \
        FUNCTIONS(NL_POINTER_TO)                    \
    } table = {FUNCTIONS(NL_ADDRESS_OF)};           \
    static bool load_##table(void)                  \
    {                                               \
        return true;                                \
    }
#else
#define NL_ON_DEMAND(table, soname, use, FUNCTIONS)                                                  \
    static struct {                                                                                  \
        FUNCTIONS(NL_POINTER_TO)                                                                     \
    } table;                                                                                         \
    static bool load_##table(void)                                                                   \
    {                                                                                                \
        static const char *const names[] = {FUNCTIONS(NL_SYMBOL_OF)};                                \
        static atomic_bool is_loaded;                                                                \
        if (!is_loaded && nl_library_bind(soname, use, names, sizeof names / sizeof *names, &table)) \
            is_loaded = true;                                                                        \
        return is_loaded;                                                                            \
    }
#endif

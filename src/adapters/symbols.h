/* Finds symbols in libraries that an adapter is not linked to. Linking would load PETSc or a Fortran run time into
 * every program under `nestlog run`, and a second one into a program that has its own. */
#ifndef NL_ADAPTERS_SYMBOLS_H
#define NL_ADAPTERS_SYMBOLS_H

/* The function that the program would call without this adapter, or NULL. */
void *nl_find_function(const char *name);

/* The copy of a variable that is in use, which may be the executable's; or NULL. */
void *nl_find_variable(const char *name);

/* The same, with the declared type. */
#define NL_FUNCTION(name) (__extension__(__typeof__(name) *) nl_find_function(#name))
#define NL_VARIABLE(name) ((__typeof__(name) *)nl_find_variable(#name))

/* Declares `real`, in a function that stands in for `name`. */
#define NL_FIND_REAL(name)               \
    static void *_Atomic found;          \
    if (!found)                          \
        found = nl_find_original(#name); \
    __typeof__(name) *real = __extension__(__typeof__(name) *) found

/* As nl_find_function, for one that the program has called. Without it, ends the program as the loader would have. */
void *nl_find_original(const char *name);

#endif

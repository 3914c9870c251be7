/* The functions that the loader does not know, such as an executable's. An event needs its name while the program runs,
 * so this reads the one table that has them, and no debug information. */
#ifndef NL_ADAPTERS_OPENMP_SYMBOL_TABLE_H
#define NL_ADAPTERS_OPENMP_SYMBOL_TABLE_H

#include <stdint.h>

/* The symbol of the function that has this address of the file, or NULL. The caller frees it. */
char *nl_function_in_file(const char *path, uintptr_t address);

#endif

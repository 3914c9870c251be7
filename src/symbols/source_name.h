/* From a symbol to what the source calls it. */
#ifndef NL_SYMBOLS_SOURCE_NAME_H
#define NL_SYMBOLS_SOURCE_NAME_H

#include "base/buffer.h"

/* Adds it demangled, without parameters, return type or the suffix of a compiler's clone. */
void nl_add_source_name(nl_string *name, const char *symbol);

#endif

/* From a symbol to what the source calls it. */
#pragma once

#include "base/buffer.h"

/* Adds it demangled, without parameters, return type or the suffix of a compiler's clone. */
void nl_add_demangled(nl_string *name, const char *symbol);

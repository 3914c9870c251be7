#pragma once

#include "tables/files.h"

/* As much of the end of its path as fits. */
void nl_add_file_name(nl_string *string, const nl_profile *profile, const nl_file *file, size_t max_columns);

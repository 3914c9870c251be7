/* What a reader must know of missing symbols, and of source files. Each adds nothing if all is well. */
#pragma once

#include "profile/profile.h"
#include "viewers/options/source_file.h"

/* A line for a report's warnings, if much of the time is in functions without a name. */
void nl_add_lack_of_names(nl_string *lines, const nl_profile *profile);

/* A sentence, if much of the time has no line. */
void nl_add_lack_of_lines(nl_string *line, const nl_profile *profile);

/* The words that follow the file's name. */
const char *nl_source_caveat(const nl_source_file *source);

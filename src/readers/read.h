/* Files back into a profile. Needs the C locale. */
#pragma once

#include "io/input.h"

/* Tells the format by the content. `name` is for messages, which also give the line. */
nl_profile *nl_read_stream(FILE *file, const char *name, nl_read_options options, nl_error *error);

/* "-" is standard input, and a compressed file is expanded. Folded stacks may compare two runs: then it gives the new
 * one, and the old one in *old, which the caller frees either way. If `old` is NULL, it refuses them. */
nl_profile *nl_read(const char *path, nl_read_options options, nl_profile **old, nl_error *error);

/* As nl_read, and closes it. */
nl_profile *nl_read_descriptor(int descriptor, const char *name, nl_read_options options, nl_profile **old,
                               nl_error *error);

/* Other profilers' files, which we cannot read but can name. */
#pragma once

#include "io/input.h"

/* The start of a file, as a string in which ^ stands for NUL. */
typedef struct {
    char text[8192];
} nl_file_start;

/* From where the input stands. */
void nl_keep_file_start(nl_file_start *start, const nl_input *input);

/* If it is a format that we know, refuses the input with its name and the way to folded stacks, in place of any
 * earlier error, and returns true. A stack may hold any text, so ask only about what does not read as stacks. */
bool nl_refuse_if_foreign(nl_input *input, const nl_file_start *start);

/* A text of bounded length, for a signal handler, which may call neither malloc nor snprintf. */
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

/* It starts as zero. What does not fit is dropped, and leaves it too long to be a path. */
typedef struct {
    size_t length;
    char text[PATH_MAX + 512];
} nl_fixed_text;

void nl_fixed_add(nl_fixed_text *to, const char *text);
void nl_fixed_add_number(nl_fixed_text *to, uint64_t number);

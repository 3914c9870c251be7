/* Files back into a profile. Needs the C locale. docs/command.md states the limits. */
#ifndef NL_READ_H
#define NL_READ_H

#include <stdio.h>

#include "profile/profile.h"

#define NL_MAX_FILE_BYTES (UINT64_C(32) << 30)
#define NL_MAX_READ_PATHS 16000000
#define NL_MAX_READ_DEPTH 16384

/* All zero will do. */
typedef struct {
    double weight_ns; /* what a weight of 1 stands for in folded stacks; 0 for a microsecond */
    /* Called now and then. `size` is 0 if unknown. */
    void (*progress)(const char *name, uint64_t done, uint64_t size);
} nl_read_options;

/* Tells the format by the content. `name` is for messages, which also give the line. */
nl_profile *nl_read_stream(FILE *file, const char *name, nl_read_options options, nl_error *error);

/* "-" is standard input. */
nl_profile *nl_read(const char *path, nl_read_options options, nl_error *error);

#endif

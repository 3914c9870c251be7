/* Streams that zlib compresses and expands. A build without zlib has gzip_stub.c. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define NL_GZIP_EXTENSION ".gz"

/* Whether this build has zlib, and it can be loaded. */
bool nl_gzip_is_there(void);

/* A stream of the descriptor's bytes, expanded if they are compressed. It takes the descriptor over. A read of damaged
 * data fails with EBADMSG. NULL if out of memory. */
FILE *nl_gzip_open_input(int descriptor, bool *is_compressed);

/* A stream that compresses into `file`, which closing leaves open. NULL if out of memory, or without zlib. */
FILE *nl_gzip_open_output(FILE *file);

/* The nodes of functions that an address stands for. */
#pragma once

#include "profile/builder.h"
#include "sampling/symbols/symbol_cache.h"

/* What passed through one line of the function at a node of the builder. */
typedef struct {
    uint32_t node, line;
    const char *file;
    uint64_t samples, mpi_calls;
} nl_line_count;

typedef struct {
    nl_builder *builder;
    const nl_symbol_cache *symbols;
    NL_ARRAY(nl_line_count) lines; /* in any order, and a line may be there many times */
} nl_frames;

/* Adds them to the builder under `parent`, and returns the innermost; NL_NONE if out of memory. `passed` has the
 * samples and the MPI calls that went through the address. */
uint32_t nl_frames_place(nl_frames *work, uint32_t parent, const char *address, nl_line_count passed);

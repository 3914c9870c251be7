/* The nodes of functions that an address stands for, and their lines. */
#pragma once

#include "profile/builder.h"
#include "sampling/symbols/symbol_cache.h"

/* A sample is the *self* of one line: the innermost of its stack that is in no runtime. Below Python, only a line of
 * source counts, and one in an installed package only if none of the user's own is above it. */
typedef struct {
    uint64_t samples, mpi_calls;
    uint64_t self_samples, self_ns;
} nl_line_figures;

static inline void nl_line_figures_add(nl_line_figures *sum, nl_line_figures part)
{
    sum->samples += part.samples;
    sum->mpi_calls += part.mpi_calls;
    sum->self_samples += part.self_samples;
    sum->self_ns += part.self_ns;
}

/* What passed through one line at a node. tables/lines.h describes the fields. */
typedef struct {
    uint32_t node, number;
    const char *file, *version;
    bool is_address, lacks_self;
    nl_line_figures of;
} nl_line_count;

typedef struct {
    nl_builder *builder;
    const nl_symbol_cache *symbols;
    NL_ARRAY(nl_line_count) lines; /* in any order, and a line may be there many times */
    NL_ARRAY(char *) versions;     /* of libraries, which they refer to */
} nl_frames;

typedef enum { NL_OUTSIDE_PYTHON, NL_BELOW_INSTALLED_PYTHON, NL_BELOW_USERS_PYTHON } nl_python_above;

/* How far down a stack has been placed. */
typedef struct {
    uint32_t node;     /* NL_NONE if out of memory */
    uint32_t own_line; /* the one in `lines` that a sample here would be the self of, or NL_NONE */
    nl_python_above python;
} nl_placed;

/* Inside an event. A line of Python also answers for the calls and the events that it has caused. */
static inline nl_placed nl_placed_in_event(nl_placed above, uint32_t node)
{
    return (nl_placed){.node = node, .own_line = above.python ? above.own_line : NL_NONE, .python = above.python};
}

/* Adds the address's functions to the builder, below what has been placed. `passed` went through the address. */
nl_placed nl_frames_place(nl_frames *work, nl_placed above, const char *address, nl_line_figures passed);

/* For an address in the function that began the event at `event`, which gets the line and no function. */
nl_placed nl_frames_place_in_event(nl_frames *work, nl_placed event, const char *address, nl_line_figures passed);

void nl_frames_free(nl_frames *work);

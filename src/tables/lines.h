/* The samples of a function and its calls of MPI, by line of its source. An event has the lines of the function that
 * began it. */
#pragma once

#include "profile/profile.h"
#include "snapshot/decode/frames.h"

/* What passed through one line, on all ranks. Where there was no debug information, it is an address: `file` is the
 * library, `version` starts with its build id, and `number` is the offset. Code in no library has one line with no
 * file. */
typedef struct nl_line {
    nl_text file, version;
    uint32_t number;
    uint16_t is_address;
    uint16_t lacks_self; /* as an older profile does */
    nl_line_figures of;
} nl_line;

static inline bool nl_is_source_line(const nl_line *line)
{
    return line->file && !line->is_address;
}

/* Those that passed through a function, on all ranks; NaN if they are not known. */
double nl_node_samples(const nl_profile *profile, const nl_node *node);

/* Over all ranks and threads; NaN if it is not known. */
typedef struct {
    double samples, ns;
} nl_line_self;

nl_line_self nl_self_of_line(const nl_profile *profile, const nl_node *node, const nl_line *line);

/* Whether every line says which samples were its own. */
bool nl_lines_know_self(const nl_profile *profile);

/* Gives nodes these lines in place of their own. Sorts them. Their texts may not lie in the profile. */
void nl_lines_set(nl_profile *profile, nl_line_count *lines, uint32_t count);

/* A line of the node at `index`, in the form that nl_lines_set takes. */
nl_line_count nl_line_count_of(const nl_profile *profile, uint32_t index, const nl_line *line);

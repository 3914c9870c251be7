/* What every reader has: the bytes, a builder to fill, and one way to refuse. */
#pragma once

#include <stdio.h>

#include "profile/builder.h"
#include "profile/summary.h"

/* docs/command.md states these. */
#define NL_MAX_FILE_BYTES (UINT64_C(32) << 30)
#define NL_MAX_READ_PATHS 16000000
#define NL_MAX_READ_DEPTH 16384
#define NL_MAX_LINE_BYTES (64 << 20)

typedef struct {
    nl_string *pool; /* for its texts */
    nl_summary summary;
    bool is_met;
} nl_summary_request;

/* All zero will do. */
typedef struct {
    double weight_ns; /* what a weight of 1 stands for in folded stacks; 0 for a microsecond */
    int32_t weights;  /* on each of their lines: 1 or 2; 0 to tell from the file */
    /* Is told what may surprise in a file that is read all the same. */
    void (*note)(const char *name, const char *text);
    /* Called now and then. `size` is 0 if unknown. */
    void (*progress)(const char *name, uint64_t done, uint64_t size);
    /* If set, a file that has a summary is read no further, and gives no profile. */
    nl_summary_request *summary;
} nl_read_options;

typedef struct {
    FILE *file;
    const char *name;
    nl_read_options options;
    nl_error *error;
    nl_builder builder;
    nl_string sides[2]; /* a comparison fills these instead: the folded stacks of its old and its new run */
    uint64_t line;      /* for messages; 0 for none */
    uint64_t size, bytes_read;
    char *next, *end; /* what is left of `chunk`, which is followed by a NUL */
    char chunk[(1 << 16) + 1];
} nl_input;

static inline bool nl_input_has_enough(const nl_input *input)
{
    return input->options.summary && input->options.summary->is_met;
}

/* Reads the next chunk if this one is used up. False at the end, or after a failure. */
bool nl_input_fill(nl_input *input);

/* Takes the next line, whatever its ending. False at the end, or after a failure. The caller counts the lines. */
bool nl_input_line(nl_input *input, nl_string *line);

void nl_input_warn(const nl_input *input, const char *format, ...) NL_PRINTF(2);

/* Fails with "NAME:LINE: ...". Returns false. */
bool nl_input_refuse(nl_input *input, const char *format, ...) NL_PRINTF(2);

/* nl_builder_name and nl_builder_node within the limits. NL_NONE after a failure. */
uint32_t nl_input_name(nl_input *input, nl_kind kind, const char *text, const char *category);
uint32_t nl_input_node(nl_input *input, uint32_t parent, uint32_t name);

/* For other tools' files: covers ranks 0 to count - 1, or an unknown number if that is 0, and adds our root. */
bool nl_input_start_import(nl_input *input, uint32_t rank_count);

/* Gives an imported node its times, which are those of one thread on every rank. Its calls must be set already. */
void nl_input_set_times(const nl_input *input, nl_node *node, nl_stat time, nl_u128 self_sum);

/* What no other tool's file holds. */
#define NL_UNKNOWN_IN_IMPORTS \
    (NL_UNKNOWN_CALL_TIMES | NL_UNKNOWN_THREADS | NL_UNKNOWN_MPI | NL_UNKNOWN_LOOPS | NL_UNKNOWN_METRICS)

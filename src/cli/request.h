/* What the user asked the command for. */
#pragma once

#include "analysis/survey.h"
#include "viewers/options/view.h"

typedef enum {
    NL_RUN = 1 << 0,
    NL_SHOW = 1 << 1,
    NL_CONVERT = 1 << 2,
    NL_MERGE = 1 << 3,
    NL_DIFF = 1 << 4,
    NL_STATUS = 1 << 5,
    NL_RECOVER = 1 << 6,
    NL_DOCTOR = 1 << 7,
    NL_SCALE = 1 << 8,
    NL_SYMBOLIZE = 1 << 9,
    NL_ENV = 1 << 10,
    NL_SURVEY = 1 << 11,
} nl_verb_flag;

typedef NL_ARRAY(const char *) nl_paths;

typedef struct {
    double amount; /* nanoseconds, if it is a time */
    bool is_time;
} nl_typed_amount;

/* Text is NULL, and a number negative, if its option was not given; but `weights`, `min_change` and `since` are zero.
 */
typedef struct {
    char **words; /* what is left after the options; NULL ends it */
    int word_count;
    nl_string outputs; /* every -o, joined by commas */
    nl_string without; /* likewise */
    const char *spool, *watchdog, *callers, *subtree, *filter, *metric, *job, *source;
    double threshold, fail_above, ignore_below, unit_ns;
    nl_paths baselines, debug_folders;
    bool has_word_before_baselines;
    nl_typed_amount min_change;
    int32_t depth, rank, weights;
    nl_sort_key sort;
    nl_survey_keys by;
    int64_t since; /* seconds since 1970 */
    bool help, per_rank, sync, stacks, io, all, python_functions, llvm_openmp, no_functions, all_frames, sum, renumber,
        all_detail, watch, weak, modulefile, arguments;
    bool flat, loops, metrics, findings, timeline, waiting, steps, messages, files, memory, lines,
        libraries; /* the parts of `show` */
} nl_request;

/* argv[0] is the verb. Free the request either way. */
bool nl_request_parse(nl_request *request, nl_verb_flag verb, int argc, char **argv, nl_error *error);
void nl_request_free(nl_request *request);

/* The verb's options, a line each. */
void nl_request_help(nl_verb_flag verb);

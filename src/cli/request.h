/* What the user asked the command for. */
#ifndef NL_REQUEST_H
#define NL_REQUEST_H

#include "viewers/view/view.h"

typedef enum {
    NL_RUN = 1 << 0,
    NL_SHOW = 1 << 1,
    NL_CONVERT = 1 << 2,
    NL_MERGE = 1 << 3,
    NL_DIFF = 1 << 4,
    NL_STATUS = 1 << 5,
    NL_RECOVER = 1 << 6,
    NL_DOCTOR = 1 << 7,
} nl_verb_flag;

/* Text is NULL, and a number negative, if its option was not given. */
typedef struct {
    char **words; /* what is left after the options; NULL ends it */
    int word_count;
    nl_string outputs; /* every -o, joined by commas */
    const char *spool, *callers, *subtree, *filter, *metric, *job;
    double threshold, fail_above, ignore_below, unit_ns;
    int32_t depth, rank;
    nl_sort_key sort;
    bool help, sync, stacks, python_functions, llvm_openmp, no_functions, sum, renumber, all_detail, watch;
    bool flat, loops, metrics, findings, timeline, waiting, steps, messages; /* the parts of `show` */
} nl_request;

/* argv[0] is the verb. The caller frees `outputs` either way. */
bool nl_request_parse(nl_request *request, nl_verb_flag verb, int argc, char **argv, nl_error *error);

/* The verb's options, a line each. */
void nl_request_help(nl_verb_flag verb);

#endif

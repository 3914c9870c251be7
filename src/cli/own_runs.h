/* Several runs in the terms of the program's own code. */
#pragma once

#include "analysis/study.h"
#include "cli/verbs.h"
#include "viewers/outputs/outputs.h"

/* Analyses a study that is not aligned yet, and writes the outputs, of which there may be none. A study that is only
 * `for_data` is not to be judged or warned of. */
typedef nl_outcome nl_deliver_study(nl_study *study, const nl_outputs *outputs, const nl_request *request,
                                    bool for_data, nl_error *error);

/* Delivers the runs without the insides of runtimes, and with each task of input or output as one path. The CSV and the
 * folded stacks get them whole. May reorder the outputs. */
nl_outcome nl_deliver_in_own_terms(nl_deliver_study *deliver, nl_study *whole, nl_outputs *outputs,
                                   const nl_request *request, nl_error *error);

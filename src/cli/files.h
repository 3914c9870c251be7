/* The files that a verb reads and writes. */
#pragma once

#include "cli/request.h"
#include "viewers/outputs/outputs.h"

/* With a progress line on a terminal, if it takes long. `old` is as for nl_read. */
nl_profile *nl_read_argument(const char *path, const nl_request *request, nl_profile **old, nl_error *error);

/* How many of the request's inputs are this file, by any name. */
int nl_count_inputs_at(const char *path, const nl_request *request);

/* The request's outputs, or else `fallback`, which may be NULL. Fails unless all can be written and none is an input,
 * so that a mistake shows before any work is done. Free them either way. */
bool nl_plan_outputs(nl_outputs *outputs, const nl_request *request, nl_subject subject, const char *fallback,
                     nl_error *error);

/* Fails if the request's metric is a gauge, and is to weigh the stacks of an output. */
bool nl_check_weights(const nl_outputs *outputs, const nl_profile *profile, const nl_request *request, nl_error *error);

/* Writes the view to each. */
bool nl_deliver(const nl_outputs *outputs, nl_view view, nl_error *error);

/* To standard output. */
bool nl_print(nl_write *write, nl_view view, nl_error *error);

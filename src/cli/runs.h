/* The runs that `diff` and `scale` set side by side. */
#pragma once

#include "analysis/study.h"
#include "cli/verbs.h"
#include "viewers/outputs/outputs.h"

/* Narrows a profile as the request selects, and adds it to the study. Takes it over; NULL is a failure to read it. */
bool nl_add_run_to(nl_study *study, nl_profile *profile, const char *name, uint64_t group_key,
                   const nl_request *request, nl_error *error);

/* The view of an aligned study. Unless the request chooses rows, its tables fit a screen. */
nl_view nl_view_of_study(const nl_study *study, const nl_request *request);

/* Compares the study's old runs with its new one, writes that, and judges it if the request has a gate. */
nl_outcome nl_deliver_comparison(nl_study *study, nl_outputs *outputs, const nl_request *request, nl_error *error);

/* The same for the two runs that the request's one file held. Takes them over. */
nl_outcome nl_deliver_pair(nl_profile *old, nl_profile *new, const nl_request *request, nl_error *error);

#pragma once

#include "cli/request.h"

/* The command's exit status. */
typedef enum { NL_DONE, NL_REGRESSED, NL_FAILED } nl_outcome;

/* Gets as many words as the table in main.c allows. After NL_FAILED, `error` says why. */
typedef nl_outcome nl_verb(const nl_request *request, nl_error *error);

nl_verb nl_verb_run, nl_verb_show, nl_verb_convert, nl_verb_merge, nl_verb_diff, nl_verb_status, nl_verb_recover;
nl_verb nl_verb_scale, nl_verb_symbolize, nl_verb_doctor, nl_verb_env, nl_verb_survey;

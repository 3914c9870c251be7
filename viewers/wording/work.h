/* The words for kinds of work. */
#pragma once

#include "analysis/own_code.h"

/* For a table: "output", "allocating"; empty for an owner that does the program's own work. */
const char *nl_work_label(const nl_own_code *code, uint32_t owner);

/* For a sentence, after "mostly": "formatting numbers as text". */
extern const char *const nl_work_phrases[NL_WORKS];

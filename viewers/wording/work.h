/* The words for kinds of work. */
#pragma once

#include "analysis/study.h"

extern const char *const nl_task_labels[NL_TASKS];

/* For a table: "output", "allocating"; empty for an owner that does the program's own work. */
const char *nl_work_label(const nl_own_code *code, uint32_t owner);

/* What stands before a path of several runs: such as "output in ", or nothing. */
const char *nl_task_prefix(const nl_study *study, uint32_t node);

/* For a sentence, after "mostly": "formatting numbers as text". */
extern const char *const nl_work_phrases[NL_WORKS];

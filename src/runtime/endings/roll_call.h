/* How the ranks of a job that stands still find out that all do. They cannot ask MPI, so they share one file in the
 * folder STEM.spool. It has a word for each rank, which only that rank writes, and one for the first rank's verdict.
 * Each call opens the file anew, which is what makes NFS show one host's writes to another. */
#pragma once

#include "runtime/job.h"

typedef int64_t nl_roll_word;

/* The words that the ranks have written, the verdict's first; 0 where there is none. */
#define NL_VERDICT 0
#define NL_WORD_OF(rank) ((rank) + 1)

/* Makes the folder and the file if need be. */
void nl_roll_write(const nl_job *job, int place, nl_roll_word word);

/* The first `count` words. False if there is no file. */
bool nl_roll_read(const nl_job *job, nl_roll_word *words, int count);

/* And the folder, if that leaves it empty. */
void nl_roll_remove(const nl_job *job);

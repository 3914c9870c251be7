/* The calls on each file, summed over threads and ranks. */
#pragma once

#include "profile/profile.h"
#include "rawdata/files.h"

typedef struct {
    nl_u128 calls, ns, bytes;
} nl_file_calls;

/* A row, of files that are alike. They are in the order of nl_file_names_compare, and at most NL_MAX_FILE_ROWS. */
typedef struct nl_file {
    nl_text name;
    uint32_t rank_count;
    nl_distinct files;
    nl_file_calls of[NL_FILE_OPS];
    uint64_t slowest_ns; /* the most time that one rank spends on them */
    int32_t slowest_rank;
    uint64_t caller, caller_ns; /* the hash of the path in which one thread spends most on them, and that time */
} nl_file;

nl_u128 nl_file_ns(const nl_file *file);

/* The node of its `caller`; NL_NONE if that path has been left out. */
uint32_t nl_file_caller(const nl_profile *profile, const nl_file *file);

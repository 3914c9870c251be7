/* The sampled time by source line, and by library. Times are those of all threads, as means over ranks. */
#pragma once

#include "profile/profile.h"

/* The time of the runtimes is that of the line which called them. */
typedef struct {
    const char *file, *version;
    uint32_t number;
    uint32_t node; /* that has most of it */
    double ns;
} nl_hot_line;

typedef NL_ARRAY(nl_hot_line) nl_hot_lines;

/* The hottest first. The caller frees them. */
nl_hot_lines nl_hot_lines_of(const nl_profile *profile);

typedef struct {
    const char *path; /* empty for functions that are in no library */
    double self_ns;
    double unnamed_ns, lineless_ns; /* of the time of its code, with that of the runtimes which it calls */
} nl_library_time;

typedef NL_ARRAY(nl_library_time) nl_library_times;

/* The one with most self time first. The caller frees them. */
nl_library_times nl_library_times_of(const nl_profile *profile);

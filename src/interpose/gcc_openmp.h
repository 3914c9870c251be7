/* GCC's OpenMP runtime has no interface for tools. So the calls that the compiler makes of it are redirected. */
#pragma once

/* Needs NL_LIFECYCLE_LOCK. */
void nl_watch_gcc_openmp(void);

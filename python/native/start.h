/* A script has no call of nestlog_init, so whatever it records first stands in for one. Needs the interpreter's lock.
 */
#ifndef NL_PYTHON_START_H
#define NL_PYTHON_START_H

#include <stdbool.h>

extern bool nl_has_started;

/* Without communication: it may happen on any rank, at any moment. */
void nl_start_alone(void);

static inline void nl_start_once(void)
{
    if (__builtin_expect(!nl_has_started, 0))
        nl_start_alone();
}

#endif

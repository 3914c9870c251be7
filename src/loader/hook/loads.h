/* Tells a library of ours when others have been loaded: after the loader has bound them, and before any of their
 * constructors runs. Interposing dlopen would do that too, but would change where the caller's libraries are sought. */
#pragma once

#include "loader/scope.h"

/* Each library that links this file defines both. The first is for those that came with the program. The loader's lock
 * is held, or the process has only one thread yet. A dlopen there runs the constructors of all that it needs, out of
 * turn. */
void nl_on_start(void);
void nl_on_load(nl_group *group);

/* For a library that may have been loaded privately, where it would hear of no load. It waits for the loader's lock. */
void nl_hear_of_loads(void);

/* The library itself. */
extern nl_object nl_own_object;

/* The first definition after its own that came with the program, or else is in a library whose symbols mention
 * `hallmark`, if that is not NULL. No later load changes this answer, unless it is NULL. */
void *nl_next_definition(const char *name, const char *hallmark);

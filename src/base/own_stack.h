/* Runs our work on a stack of our own, since the program's may have little room left. */
#pragma once

#include <stddef.h>

enum { NL_STACK_BYTES = 8 << 20 };

/* The start of a stack of that size, with a guard; or NULL. Its pages cost nothing until they are used. */
void *nl_map_stack(void);

/* On the thread's own stack if that has a megabyte left, since an interpreter that is called back may insist on it. */
void nl_call_with_room(void (*function)(void *context), void *context);

/* Gives up on a call that takes too long, even if it is stuck in the kernel on a disk that does not answer. */
#pragma once

#include <stdbool.h>

/* Calls `function` in a short-lived process that shares this one's memory, and kills that after `patience_ms`. False if
 * it had to. The function has a stack and descriptors of its own, and no signal that it causes reaches the program.
 * Where no such process can be made, this thread makes the call itself, without a bound. A call from within
 * another is made directly, under that one's bound.
 *
 * Safe in a signal handler, for a function that is. The caller has blocked all signals. Threads take turns. */
bool nl_call_within(int patience_ms, void (*function)(void *context), void *context);

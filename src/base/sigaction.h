/* A signal's action. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* The C library's own sigaction, which is neither redirected nor interposed. */
int __sigaction(int, const struct sigaction *, struct sigaction *); /* NOLINT(bugprone-reserved-identifier) */

static inline bool nl_has_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

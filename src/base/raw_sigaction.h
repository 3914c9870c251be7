/* The C library's own sigaction, which is neither redirected nor interposed. */
#pragma once

#include <signal.h>

int __sigaction(int, const struct sigaction *, struct sigaction *); /* NOLINT(bugprone-reserved-identifier) */

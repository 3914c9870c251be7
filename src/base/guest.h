/* Brackets work on files and numbers inside someone else's program. In between, this thread has the C locale and
 * arithmetic that rounds to nearest and does not trap, and a closed pipe or a limit on file size is an error and not a
 * fatal signal. Afterwards all is as it was. */
#pragma once

#include <fenv.h>
#include <locale.h>
#include <signal.h>

typedef struct {
    locale_t ours, theirs;
    sigset_t their_mask, their_pending;
    fenv_t their_arithmetic;
    int their_errno;
} nl_guest;

/* Above zero while this thread works for us, so that its calls on files are not taken for the program's. */
extern _Thread_local volatile int nl_own_work __attribute__((tls_model("initial-exec")));

nl_guest nl_guest_enter(void);
void nl_guest_leave(const nl_guest *guest);

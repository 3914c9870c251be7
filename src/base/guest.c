#include "base/guest.h"

#include <errno.h>
#include <pthread.h>

#include "base/array.h"

static const int write_signals[] = {SIGPIPE, SIGXFSZ};

_Thread_local volatile int nl_own_work;

nl_guest nl_guest_enter(void)
{
    nl_own_work++;
    nl_guest guest = {.their_errno = errno};
    guest.ours = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    guest.theirs = uselocale(guest.ours);
    feholdexcept(&guest.their_arithmetic);
    fesetround(FE_TONEAREST);

    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < NL_COUNT(write_signals); i++)
        sigaddset(&blocked, write_signals[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &guest.their_mask);
    sigpending(&guest.their_pending);
    return guest;
}

void nl_guest_leave(const nl_guest *guest)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < NL_COUNT(write_signals); i++) {
        if (sigismember(&pending, write_signals[i]) && !sigismember(&guest->their_pending, write_signals[i])) {
            sigset_t raised;
            sigemptyset(&raised);
            sigaddset(&raised, write_signals[i]);
            sigtimedwait(&raised, NULL, &(struct timespec){0});
        }
    }
    pthread_sigmask(SIG_SETMASK, &guest->their_mask, NULL);

    fesetenv(&guest->their_arithmetic);
    uselocale(guest->theirs);
    if (guest->ours)
        freelocale(guest->ours);
    errno = guest->their_errno;
    nl_own_work--;
}

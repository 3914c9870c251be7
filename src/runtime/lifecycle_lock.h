/* Holds NL_LIFECYCLE_LOCK, as a guest on the program's thread. */
#pragma once

#include "base/guest.h"
#include "base/locks.h"

static inline nl_guest nl_lifecycle_enter(void)
{
    nl_lock_take(NL_LIFECYCLE_LOCK);
    return nl_guest_enter();
}

static inline void nl_lifecycle_leave(const nl_guest *guest)
{
    nl_guest_leave(guest);
    nl_lock_release(NL_LIFECYCLE_LOCK);
}

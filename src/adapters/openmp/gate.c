#include "adapters/openmp/gate.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { IS_PROPPED = 1, ONE_ROUND = 2 };

/* A few milliseconds, beside which waking a thread is cheap. The yields let a late thread have the core. */
enum { LOOKS_BEFORE_YIELD = 256, YIELDS_BEFORE_SLEEP = 4096 };

static void wake(nl_gate *gate)
{
    if (gate->sleepers)
        syscall(SYS_futex, &gate->rounds, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

uint32_t nl_gate_arrive(nl_gate *gate, uint32_t team_size)
{
    uint64_t earlier = gate->arrivals++;
    if ((earlier + 1) % team_size == 0) {
        gate->rounds += ONE_ROUND;
        wake(gate);
    }
    return (uint32_t)(earlier / team_size) * ONE_ROUND;
}

static bool opens_soon(const nl_gate *gate, uint32_t round)
{
    for (int yields = 0; yields < YIELDS_BEFORE_SLEEP; yields++) {
        for (int looks = 0; looks < LOOKS_BEFORE_YIELD; looks++)
            if (gate->rounds != round)
                return true;
        sched_yield();
    }
    return false;
}

void nl_gate_wait(nl_gate *gate, uint32_t round)
{
    if (opens_soon(gate, round))
        return;
    int their_errno = errno;
    gate->sleepers++;
    while (gate->rounds == round)
        syscall(SYS_futex, &gate->rounds, FUTEX_WAIT_PRIVATE, round, NULL, NULL, 0);
    gate->sleepers--;
    errno = their_errno;
}

void nl_gate_prop_open(nl_gate *gate)
{
    if (gate->rounds & IS_PROPPED)
        return;
    gate->rounds |= IS_PROPPED;
    wake(gate);
}

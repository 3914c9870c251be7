/* Who waits on whom in a recovered job, and which ranks can never go on. Where something is not known, a rank is taken
 * to be able to, so that a job that is only slow is never called deadlocked. */
#pragma once

#include "profile/profile.h"
#include "tables/waiters.h"

/* The ranks that have one collective pending, or that receive from any rank of one communicator. */
typedef struct {
    nl_pending operation;
    int32_t absentee; /* a member that is known not to have entered the collective, or -1 */
    bool has_free_member;
} nl_meeting_place;

typedef struct {
    const nl_profile *profile;
    bool *is_stuck;     /* for each waiter: it, and all that it waits on, stand still for good */
    uint32_t *place_of; /* for each pending operation, or NL_NONE */
    NL_ARRAY(nl_meeting_place) places;
} nl_hang;

/* False if out of memory. Free it either way. */
bool nl_hang_make(nl_hang *hang, const nl_profile *profile);
void nl_hang_free(nl_hang *hang);

/* How much of the run a hang may have taken, as a mean over ranks: the time in waits that never ended. It is all of the
 * run if the job is known to have hung, but not for how long. */
double nl_hang_ns(const nl_profile *profile);

/* Whether a hang may have added to the node's time: its call is open, or it is a function or an MPI call in an event
 * that is, where a rank may have been sampled or have polled. */
bool nl_may_hold_hang(const nl_profile *profile, uint32_t node);

/* Its position among the waiters, or NL_NONE. */
uint32_t nl_find_waiter(const nl_profile *profile, int32_t rank);

/* Whether the rank has an operation pending in this place. */
bool nl_has_arrived(const nl_hang *hang, int32_t rank, uint32_t place);

/* Whether another rank has the operation pending that ends this send or receive. */
bool nl_is_matched(const nl_profile *profile, const nl_waiter *waiter, const nl_pending *operation);

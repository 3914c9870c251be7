/* Ends a job in which only some ranks have nestlog. They would wait in its first collective call for ever, and MPI has
 * no way out of that call. */
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include "reduce/comm.h"

typedef struct {
    nl_comm world;
    bool is_set;
    pthread_t thread;
    sem_t met;
} nl_deadline;

/* It stays where it is from the first call to the second. A thread of ours exists in between. */
void nl_deadline_set(nl_deadline *deadline, const nl_comm *world);
void nl_deadline_meet(nl_deadline *deadline);

/* Has the kernel kill this process then, for one that is ending and may hang on the way. */
void nl_die_within(int seconds);

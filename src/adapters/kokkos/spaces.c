#include "adapters/kokkos/spaces.h"

#include <nestlog/record.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SPACES = 32 }; /* a build of Kokkos has at most four of its own */

typedef struct {
    nl_kokkos_space space;
    nestlog_metric gauge;
    int64_t bytes;
} account;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Needs the lock. */
static account *account_of(const nl_kokkos_space *space)
{
    static account accounts[MOST_SPACES];
    static int count;
    for (int i = 0; i < count; i++)
        if (strncmp(accounts[i].space.name, space->name, sizeof space->name) == 0)
            return &accounts[i];
    if (count == MOST_SPACES)
        return NULL;
    char path[sizeof space->name + 32];
    snprintf(path, sizeof path, "kokkos/memory/%.*s", (int)sizeof space->name, space->name);
    accounts[count] = (account){.space = *space, .gauge = nestlog_gauge(path, "B")};
    nestlog_describe(accounts[count].gauge, NULL, "The most that Kokkos held in this space after an allocation");
    return &accounts[count++];
}

void nl_kokkos_space_change(const nl_kokkos_space *space, int64_t bytes)
{
    pthread_mutex_lock(&lock);
    account *found = account_of(space);
    int64_t held = found ? found->bytes += bytes : 0;
    pthread_mutex_unlock(&lock);
    if (found && bytes > 0)
        nestlog_add(found->gauge, (double)held);
}

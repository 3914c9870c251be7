/* Drives the table of requests as an MPI does whose threads share it: a handle is freed inside a wait, and another
 * thread may get it before that wait has returned. No MPI runs, so the thread sanitizer sees every synchronisation. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "adapters/mpi/requests.h"

enum { THREADS = 4, ROUNDS = 400, MOST_AT_ONCE = 200, HANDLES = THREADS * MOST_AT_ONCE }; /* the table grows thrice */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static MPI_Request free_handles[HANDLES];
static int free_count;

static MPI_Request take_handle(void)
{
    pthread_mutex_lock(&lock);
    MPI_Request handle = free_handles[--free_count];
    pthread_mutex_unlock(&lock);
    return handle;
}

static void free_handle(MPI_Request handle)
{
    pthread_mutex_lock(&lock);
    free_handles[free_count++] = handle;
    pthread_mutex_unlock(&lock);
}

/* Posts sends and receives, and waits for all. Returns the bytes that were counted, less those that were received. */
static int64_t miscount_of_a_round(unsigned *seed)
{
    MPI_Request requests[MOST_AT_ONCE];
    MPI_Status statuses[MOST_AT_ONCE];
    int count = 1 + rand_r(seed) % MOST_AT_ONCE;
    int64_t received = 0;
    nl_call_moved = (nl_moved){0};
    for (int i = 0; i < count; i++) {
        bool is_receive = rand_r(seed) % 2;
        requests[i] = take_handle();
        statuses[i] = (MPI_Status){._ucount = 1 + (size_t)rand_r(seed) % 1000};
        received += is_receive ? (int64_t)statuses[i]._ucount : 0;
        nl_requests_post(NL_C, &requests[i], is_receive ? nl_traffic_of_receive(0) : nl_no_traffic());
    }
    nl_completion wait;
    nl_completion_begin(&wait, NL_C, count, requests, count, statuses);
    for (int i = 0; i < count; i++)
        free_handle(requests[i]);
    sched_yield();
    nl_completion_end(&wait, true, count, NULL);
    return (int64_t)nl_call_moved.amounts[NL_BYTES_RECEIVED] - received;
}

static _Atomic int wrong_rounds;

static void *make_rounds(void *seed)
{
    for (int round = 0; round < ROUNDS; round++)
        wrong_rounds += miscount_of_a_round(seed) != 0;
    return NULL;
}

int main(void)
{
    static char objects[HANDLES];
    for (; free_count < HANDLES; free_count++)
        free_handles[free_count] = (MPI_Request)&objects[free_count];
    nl_threads_share_mpi = true;

    pthread_t threads[THREADS];
    unsigned seeds[THREADS] = {1, 2, 3, 4};
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, make_rounds, &seeds[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%d rounds were miscounted\n", wrong_rounds);
    return 0;
}

/* Adapters start the recording on other threads while the program has an init of its own. Its finalize must write. */
#include <nestlog.h>
#include <nestlog/adapter.h>
#include <pthread.h>
#include <unistd.h>

enum { THREADS = 3 };

static void *start_as_an_adapter(void *unused)
{
    nestlog_init_without_mpi();
    NESTLOG_SCOPE("region");
    return unused;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, start_as_an_adapter, NULL);
    nestlog_init(MPI_COMM_NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    start_as_an_adapter(NULL);
    _exit(nestlog_finalize()); /* so that the exit cannot write in its place */
}

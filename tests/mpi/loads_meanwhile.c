/* loads_meanwhile LIBRARY init|finalize: makes that call while another thread is in the library's constructor. */
#include <dlfcn.h>
#include <nestlog.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>

__attribute__((visibility("default"))) sem_t is_loading;

static void *load(void *path)
{
    return dlopen(path, RTLD_NOW);
}

static void record(void)
{
    nestlog_init(MPI_COMM_NULL);
    NESTLOG_SCOPE("work");
}

int main(int count, char **arguments)
{
    if (count != 3 || sem_init(&is_loading, 0, 0) != 0)
        return 2;
    int is_in_init = strcmp(arguments[2], "init") == 0;
    if (!is_in_init)
        record();
    pthread_t loader;
    pthread_create(&loader, NULL, load, arguments[1]);
    sem_wait(&is_loading);
    if (is_in_init)
        record();
    nestlog_status status = nestlog_finalize();
    pthread_join(loader, NULL);
    return status;
}

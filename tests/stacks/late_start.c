/* A program without MPI whose first work is of the kind that its argument names. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <threads.h>
#include <unistd.h>

#include "spin.h"

OWN_FRAME int work(void *unused)
{
    SPIN(0.3);
    return unused != NULL;
}

/* Exits with the number of threads. */
static void work_in_handler(int signal)
{
    (void)signal;
    work(NULL);
    struct stat tasks; /* it has a link for each thread, and two more */
    _exit(stat("/proc/self/task", &tasks) == 0 ? (int)tasks.st_nlink - 2 : 0);
}

int main(int argc, char **argv)
{
    thrd_t thread;
    if (strcmp(argv[1], "c11") == 0)
        return thrd_create(&thread, work, NULL) != thrd_success || thrd_join(thread, NULL) != thrd_success;
    if (strcmp(argv[1], "handler") == 0) {
        signal(SIGUSR1, work_in_handler);
        raise(SIGUSR1);
        return 0;
    }
    return argc > 2 ? work(NULL) + system(argv[2]) : 0;
}

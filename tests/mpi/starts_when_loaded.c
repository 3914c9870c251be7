/* A library whose constructor starts the recording, as one with an NVTX range or an OpenMP region does. */
#include <nestlog/adapter.h>
#include <semaphore.h>
#include <unistd.h>

extern sem_t is_loading;

__attribute__((constructor)) static void start(void)
{
    sem_post(&is_loading);
    usleep(100000); /* for the program to come to the loader */
    nestlog_init_without_mpi();
}

/* A program without MPI or marks. Its argument is a library with the function `late`, which it loads when half done. */
#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

#include "spin.h"

__attribute__((always_inline)) static inline void inlined(void)
{
    SPIN(0.3); /* the hot line */
}

OWN_FRAME int heavy(void)
{
    inlined();
    return (int)thread_seconds();
}

__attribute__((noinline)) static void hidden(void)
{
    SPIN(0.1);
}

OWN_FRAME void *worker(void *unused)
{
    SPIN(0.3);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    heavy();
    hidden();
    if (argc > 1)
        (__extension__(void (*)(void)) dlsym(dlopen(argv[1], RTLD_NOW), "late"))();
    return pthread_join(thread, NULL);
}

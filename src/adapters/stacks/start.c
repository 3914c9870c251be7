/* With stacks, a program that has no MPI has something to record too. `nestlog run --stacks` preloads this library,
 * which starts the recording before main. If the program starts MPI later, that init takes over. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/ancestry.h"
#include "base/launch.h"
#include "base/switch.h"
#include "base/without.h"
#include "loader/export.h"
#include "loader/hook/loads.h"

static void (*_Atomic wake)(void);

typedef __typeof__(pthread_create) create_function;

static create_function *next_pthread_create(void)
{
    static create_function *_Atomic next;
    if (!next)
        next = __extension__(create_function *) dlsym(RTLD_NEXT, "pthread_create");
    return next;
}

/* Whether these are the last words of a command line, and not all of them. Each of its words ends with a zero. */
static bool ends_with(const char *line, size_t length, char **words, int count)
{
    for (int i = count; i--;) {
        size_t bytes = strlen(words[i]) + 1;
        if (bytes >= length || memcmp(line + length - bytes, words[i], bytes) != 0 || line[length - bytes - 1])
            return false;
        length -= bytes;
    }
    return true;
}

/* The process that `nestlog run` became, or one that a wrapper such as timeout or mpirun was told to start. A script
 * that was named there has its interpreter in front. What else the program starts is not sampled, but for
 * the workers of Python. */
static bool is_the_program(const nl_launch *run, int count, char **words)
{
    if (run->first_process == getpid())
        return true;
    static char line[1 << 16];
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/cmdline", run->first_process);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, line, sizeof line);
    if (file >= 0)
        close(file);
    return length > 0 && count > 0 &&
           (ends_with(line, (size_t)length, words, count) ||
            (count > 1 && access(words[1], X_OK) == 0 && ends_with(line, (size_t)length, words + 1, count - 1)));
}

/* NULL if it cannot. */
static void *load_library(void)
{
    Dl_info own;
    char path[PATH_MAX + 32];
    const char *slash = dladdr((void *)&wake, &own) ? strrchr(own.dli_fname, '/') : NULL;
    if (!slash)
        return NULL;
    snprintf(path, sizeof path, "%.*s/libnestlog.so.0", (int)(slash - own.dli_fname), own.dli_fname);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static void start_recording(char **words)
{
    void *library = load_library();
    void *init = library ? dlsym(library, "nestlog_private_init_for_stacks") : NULL;
    if (!init)
        return;
    next_pthread_create(); /* before a signal handler needs it */
    (__extension__(void (*)(char **)) init)(words);
    wake = __extension__(void (*)(void)) dlsym(library, "nestlog_private_wake");
}

static bool is_linked_to_mpi(void)
{
    return !nl_is_left_out(NL_ADAPTER_MPI) && dlsym(RTLD_DEFAULT, "PMPI_Initialized");
}

/* The library samples the heap as soon as it is loaded. That must be before any constructor has allocated, or has kept
 * the address of free. Loading it now runs no constructors out of turn but its own, libunwind's and the C library's. */
static void start_heap(void)
{
    nl_launch run;
    if (nl_asks_for_memory() && nl_is_switched_on() &&
        (is_linked_to_mpi() || (nl_launch_read(&run) && run.first_process == getpid())))
        load_library();
    dlerror();
}

/* The C library passes a constructor the arguments of main. A program that is linked to MPI is left to MPI_Init. */
__attribute__((constructor)) static void start_before_main(int count, char **words)
{
    int their_errno = errno;
    nl_launch run;
    start_heap(); /* for a program built with -pg, which does not tell us of its start */
    if (nl_records_without_mpi() && nl_is_switched_on() && nl_launch_read(&run) && !is_linked_to_mpi() &&
        (is_the_program(&run, count, words) || nl_python_role_of(count, words)))
        start_recording(words);
    dlerror();
    errno = their_errno;
}

void nl_on_start(void)
{
    start_heap();
}

/* --- A process that loads a library or starts a thread is at work, and can have our thread --- */

static void note_work(void)
{
    void (*call)(void) = wake;
    if (call)
        call();
}

/* The C library loads modules by itself, to look up a user or to convert text. */
void nl_on_load(nl_group *group)
{
    const char *path = group->objects->loaded.dlpi_name;
    if (!strstr(path, "/libnss_") && !strstr(path, "/gconv/"))
        note_work();
}

NL_EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *),
                             void *argument)
{
    note_work();
    return next_pthread_create()(thread, attributes, routine, argument);
}

/* C11's, which the C library does not pass through the other. */
NL_EXPORT int thrd_create(void *thread, int (*routine)(void *), void *argument)
{
    note_work();
    return (__extension__(__typeof__(thrd_create) *) dlsym(RTLD_NEXT, __func__))(thread, routine, argument);
}

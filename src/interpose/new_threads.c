#include "interpose/new_threads.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "interpose/redirect.h"
#include "recorder/process.h"
#include "sampling/timers.h"

typedef struct {
    void *(*routine)(void *);
    void *argument;
} start;

static pthread_key_t thread_end;

static void on_thread_end(void *unused)
{
    (void)unused;
    if (!nl_process.is_retired)
        nl_timers_remove_own();
}

NL_PASSES_ON static void *run(void *data)
{
    int their_errno = errno;
    start given = *(start *)data;
    free(data);
    if (pthread_setspecific(thread_end, &thread_end) == 0)
        nl_timers_add_own();
    errno = their_errno;
    return given.routine(given.argument);
}

NL_DEFINE_HOOK(int, pthread_create,
               (pthread_t * thread, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument))
{
    start *given = nl_is_off() ? NULL : malloc(sizeof *given);
    if (!given)
        return NL_ORIGINAL(pthread_create)(thread, attributes, routine, argument);
    *given = (start){.routine = routine, .argument = argument};
    int cause = NL_ORIGINAL(pthread_create)(thread, attributes, run, given);
    if (cause)
        free(given);
    return cause;
}

void nl_watch_new_threads(void)
{
    static const nl_hook hook = NL_HOOK_OF(pthread_create);
    static const nl_hook_set set = {.hooks = &hook, .count = 1, .is_for_caller = nl_is_another_object};
    static bool has_key;
    if (!has_key && (has_key = pthread_key_create(&thread_end, on_thread_end) == 0))
        nl_redirect(&set);
}

#include "runtime/workers.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/ancestry.h"
#include "base/debug.h"
#include "base/nanoseconds.h"
#include "base/own_stack.h"
#include "base/private_api.h"
#include "recorder/fork.h"
#include "recorder/process.h"
#include "recorder/signal_context.h"
#include "recorder/storage/spool.h"
#include "runtime/endings/endings.h"
#include "runtime/identity.h"
#include "runtime/lifecycle_lock.h"
#include "runtime/start.h"
#include "runtime/worker_folder.h"
#include "sampling/python/stack.h"
#include "sampling/sampler.h"
#include "viewers/outputs/outputs.h"

/* A worker that is killed loses what it did since the last beat. */
enum { BEAT_NS = NL_SECOND_NS / 64 };

static nl_python_role role_at_start;
static _Atomic pid_t started_in;

/* The C library passes a constructor the arguments of main. */
__attribute__((constructor)) static void find_role(int count, char **words)
{
    int their_errno = errno;
    role_at_start = nl_python_role_of(count, words);
    errno = their_errno;
}

static nl_python_role role(void)
{
    if (nl_process.is_forked)
        return nl_process.is_retired ? NL_NO_ROLE : NL_PYTHON_WORKER;
    return role_at_start;
}

bool nl_is_for_workers(void)
{
    return role();
}

/* Another rank may remove the folder at any time while it is empty. Returns 0 or an errno. */
static int start_spool(const nl_settings *settings)
{
    enum { TRIES = 3 };
    nl_spool_job job = {.threshold = settings->threshold};
    char path[PATH_MAX + 64];
    snprintf(job.name, sizeof job.name, NL_WORKER_NAME, (unsigned)nl_host_hash(), (long)getpid());
    snprintf(path, sizeof path, "%s/" NL_SPOOL_FILE_NAME, nl_worker_folder(), job.name, nl_world_rank());
    int cause = ENOENT;
    for (int i = 0; i < TRIES && cause == ENOENT; i++) {
        cause = nl_worker_folder_make();
        cause = cause ? cause : nl_spool_start(path, &job, nl_world_rank(), NL_ALWAYS_DETAILED, BEAT_NS);
    }
    return cause;
}

static void start(void)
{
    static nl_settings settings;
    if (atomic_exchange(&started_in, getpid()) == getpid())
        return;
    nl_settings_read_quietly(&settings);
    nl_watch_for_workers(&settings);
    if (role() != NL_PYTHON_WORKER || settings.is_off || nl_outputs_say_none(settings.outputs))
        return;
    if (nl_process.is_forked && strcasestr(settings.metrics, "papi")) /* whose counters are the parent's */
        *settings.metrics = '\0';
    nl_debug("this worker records into %s", nl_worker_folder());
    nl_error error = {0};
    nl_identity_record(true);
    nl_start_recording(&nl_alone, &(nl_job){.size = 1}, &settings, true, &error);
    int cause = start_spool(&settings);
    if (cause) {
        nl_warn("worker %ld is not recorded: cannot write in %.800s: %s", (long)getpid(), nl_worker_folder(),
                strerror(cause));
        return;
    }
    nl_start_sampling(&nl_alone, &settings, NULL, &error);
    if (nl_process.shared.has_stacks)
        nl_endings_redirect(nl_worker_end);
}

static void start_as_guest(void *unused)
{
    (void)unused;
    nl_guest guest = nl_lifecycle_enter();
    start();
    nl_lifecycle_leave(&guest);
}

void nl_worker_start(void)
{
    nl_call_with_room(start_as_guest, NULL);
}

void nl_worker_end(void)
{
    if (started_in != getpid() || nl_may_be_in_signal_handler())
        return;
    nl_sampler_collect();
    nl_spool_set_state(NL_SPOOL_EXITED);
}

/* --- Workers that are forked --- */

void nestlog_private_expect_worker(void)
{
    nl_expect_worker();
}

static bool is_called_to_fork_worker(void)
{
    nl_python_stack stack;
    nl_lock();
    bool is_read = nl_safe_read_prepare() && nl_python_stack_read(&stack, &(nl_python_thread){.id = pthread_self()});
    nl_unlock();
    const char *module = is_read && stack.count ? nl_python_module_of(stack.frames->value) : "";
    return strcmp(module, "multiprocessing.popen_fork") == 0 || strcmp(module, "multiprocessing.forkserver") == 0;
}

static void before_fork(void)
{
    int their_errno = errno;
    if (!nl_is_off() && nl_python && is_called_to_fork_worker())
        nl_expect_worker();
    errno = their_errno;
}

static void in_child(void)
{
    if (!nl_process.is_retired)
        nl_worker_start();
}

/* In the child, the handlers that were set earlier run first. */
static void set_handlers(void)
{
    nl_sampler_watch_forks();
    pthread_atfork(before_fork, NULL, in_child);
}

void nl_watch_for_workers(const nl_settings *settings)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    nl_worker_folder(); /* before a signal handler needs it */
    if (settings->is_off || !nl_settings_record_by_themselves(settings))
        return;
    nl_python_find();
    pthread_once(&once, set_handlers);
}

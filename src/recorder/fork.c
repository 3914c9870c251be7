#include "recorder/fork.h"

#include <pthread.h>
#include <time.h>

#include "recorder/capture.h"
#include "recorder/heap/live_blocks.h"
#include "recorder/storage/heartbeat.h"
#include "recorder/storage/spool.h"
#include "recorder/storage/store.h"
#include "recorder/thread.h"

static _Thread_local bool forks_worker __attribute__((tls_model("initial-exec")));

void nl_expect_worker(void)
{
    forks_worker = true;
}

/* A child must not inherit the lock from a thread that it does not have. */
static void before_fork(void)
{
    nl_lock();
    nl_process.is_forking = true;
    forks_worker = forks_worker && !nl_is_off() && nl_store_copy_for_child();
}

static void in_parent(void)
{
    nl_store_drop_copy();
    forks_worker = false;
    nl_process.is_forking = false;
    nl_unlock();
}

static void start_afresh(void)
{
    nl_locks_forget_other_threads();
    nl_heartbeat_forget();
    nl_spool_forget();
    nl_handlers_forget_threads();
    nl_process.has_watchdog = false;
    if (!nl_process.started)
        return;
    nl_process.started = time(NULL);
    nestlog_reset();
    nl_handler_start(true);
    nl_capture_close_files();
}

static void in_child(void)
{
    nl_live_blocks_stop();
    nl_process.is_forking = false;
    nl_process.is_forked = true;
    nl_process.is_retired = !(forks_worker && nl_store_adopt_copy());
    forks_worker = false;
    if (nl_process.is_retired)
        nl_switch(false);
    else
        start_afresh();
    nl_unlock();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}

#include "runtime/saves.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/shared_folder.h"
#include "recorder/storage/spool.h"
#include "runtime/report.h"
#include "runtime/site.h"

enum { PATIENCE_MS = 10000 };

static _Atomic pid_t holder; /* the thread that has the lock, or 0 */
static _Atomic bool are_over;
static bool has_stalled; /* the site's disk did not answer the last save */
static nl_tally tally;
static nl_detail_policy policy;
static const nl_settings *settings_in_force;

bool nl_saves_lock(int patience_ms)
{
    pid_t self = (pid_t)syscall(SYS_gettid), found = 0;
    for (int waited_ms = 0; !atomic_compare_exchange_strong(&holder, &found, self); waited_ms++, found = 0) {
        if (found == self || waited_ms == patience_ms)
            return false;
        poll(NULL, 0, 1);
    }
    return true;
}

void nl_saves_unlock(void)
{
    holder = 0;
}

bool nl_saves_lock_is_held(void)
{
    return holder == syscall(SYS_gettid);
}

nl_tally *nl_saves_tally(void)
{
    return &tally;
}

bool nl_saves_are_over(void)
{
    return are_over;
}

static void withdraw(void)
{
    if (*tally.set && !are_over && !has_stalled)
        nl_tally_withdraw(&tally);
    *tally.set = '\0';
}

void nl_saves_discard(void)
{
    if (!nl_saves_lock(PATIENCE_MS))
        return;
    withdraw();
    nl_saves_unlock();
}

void nl_saves_plan(const nl_job *job, const nl_settings *settings)
{
    if (!nl_saves_lock(PATIENCE_MS))
        return;
    bool is_same_place =
        strcmp(job->shared.name, tally.job.shared.name) == 0 && strcmp(job->folder, tally.job.folder) == 0;
    if (are_over || !is_same_place) {
        withdraw();
        nl_tally_prepare(&tally, job);
    }
    tally.job = *job; /* whose rank may have stopped being a bystander */
    are_over = false;
    policy = nl_settings_detail_policy(settings, job->position, job->size, tally.rank);
    settings_in_force = settings;
    nl_saves_unlock();
}

/* An ending has little time, and the kernel outlives it. A periodic save is for the death of the host too. */
static int write_part(const char *path, nl_spool_header *header)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, nl_job_file_mode(&tally.job));
    if (file < 0)
        return errno;
    if (tally.job.is_for_site)
        nl_keep_from_strangers(file, path);
    int cause = nl_spool_save(file, header);
    if (!cause && header->state == NL_SPOOL_SAVED && !header->ending.cause)
        cause = nl_flush_to_disk(file);
    return close(file) != 0 && !cause ? errno : cause;
}

static int replace_file(nl_spool_state state, nl_ending ending)
{
    int cause = nl_tally_enter(&tally);
    if (cause)
        return cause;
    nl_spool_header header = {
        .state = state, .rank = tally.rank, .keeps_rows = policy, .ending = ending, .job = tally.job.shared};
    memcpy(header.job.name, tally.set, sizeof header.job.name);
    header.job.threshold = nl_report_threshold(settings_in_force);
    nl_fixed_text part = nl_tally_own_file(&tally, NL_SPOOL_PART);
    cause = write_part(part.text, &header);
    if (!cause && rename(part.text, nl_tally_own_file(&tally, "").text) != 0)
        cause = errno;
    if (cause)
        unlink(part.text);
    return cause;
}

typedef struct {
    nl_spool_state state;
    nl_ending ending;
    int cause;
} attempt;

static void try_to_replace(void *context)
{
    attempt *work = context;
    work->cause = replace_file(work->state, work->ending);
}

int nl_saves_write(nl_spool_state state, nl_ending ending)
{
    attempt work = {.state = state, .ending = ending, .cause = ETIMEDOUT};
    if (tally.job.is_for_site)
        has_stalled = !nl_site_call(try_to_replace, &work);
    else
        try_to_replace(&work);
    are_over = state == NL_SPOOL_FINISHED || ending.is_final;
    return work.cause;
}

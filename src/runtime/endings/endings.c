#include "runtime/endings/endings.h"

#include <errno.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "base/bounded_call.h"
#include "base/descriptors.h"
#include "base/guest.h"
#include "base/nanoseconds.h"
#include "base/proc.h"
#include "recorder/heap/holders.h"
#include "recorder/metrics/resident.h"
#include "recorder/storage/heartbeat.h"
#include "recorder/storage/spool.h"
#include "recorder/storage/store.h"
#include "recorder/thread.h"
#include "runtime/endings/hooks.h"
#include "runtime/endings/signals.h"
#include "runtime/identity.h"
#include "runtime/saves.h"
#include "runtime/worker_folder.h"
#include "runtime/wrapper.h"
#include "transform/schedule.h"

enum {
    SAVE_PATIENCE_MS = 3000,
    BYTES_FOR_ANOTHER_MS = 20000,
    LINE_PATIENCE_MS = 500,
    PEERS_PATIENCE_MS = 200, /* less than any launcher allows between SIGTERM and SIGKILL */
    MOST_FAILED_RANKS = 16,
    FIRST_SAVE_S = 120
};

/* For so long, one ending may be the reason for another. */
#define AFTERMATH_NS (30 * NL_SECOND_NS)

static _Atomic pid_t armed; /* the process, or 0 */
static void (*_Atomic before_exit)(void);

/* Changed under the lock of the saves. */
static struct {
    nl_ending latest;
    bool has_place, has_spoken, has_arrived;
    int64_t stalled_ns; /* when the disk last failed to answer, since 1970 */
    time_t started, next_save;
    uint64_t saved_bytes; /* sum_of_peaks at the last save */
} state;

typedef struct {
    nl_ending ending;
    bool is_suspect, is_spooled, must_speak;
    int cause; /* as nl_endings_exit gives it */
} attempt;

static bool is_recent(int64_t when_ns)
{
    return nl_ns_since_1970() - when_ns < AFTERMATH_NS;
}

static sigset_t present_mask(void)
{
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    return mask;
}

/* A program may wind down after a signal, and exit. If it fails after its handler has returned, that is news. */
static bool follows_from_latest(nl_ending_cause cause, const sigset_t *mask)
{
    nl_ending_cause latest = state.latest.cause;
    if (!latest || !is_recent(state.latest.when_ns))
        return false;
    return nl_is_failure(latest) || cause == latest || cause == NL_ENDED_BY_EXIT ||
           (!nl_is_fault(cause) && nl_signal_is_being_handled(latest, mask));
}

static attempt attempt_for(nl_ending_cause cause, bool is_final, const sigset_t *mask)
{
    if (!follows_from_latest(cause, mask))
        state.latest = (nl_ending){.cause = cause,
                                   .is_on_worker = !nl_this_handler->top || nl_this_handler->number,
                                   .when_ns = nl_ns_since_1970()};
    state.latest.is_final |= is_final;
    return (attempt){.ending = state.latest, .is_suspect = nl_is_failure(state.latest.cause)};
}

/* If the folder cannot be used, no token can choose the rank that says so. */
static void give_up(attempt *work, int cause)
{
    work->cause = cause;
    work->must_speak = work->is_suspect || nl_saves_tally()->job.position == 0;
}

/* Takes one of the places for failed ranks, unless this rank has a place already. */
static int find_place(nl_tally *tally)
{
    int cause = state.has_place ? 0 : nl_tally_enter(tally);
    for (int place = 1; !cause && !state.has_place; place++) {
        cause = nl_tally_claim(tally, "failed", place);
        state.has_place = !cause;
        cause = cause == EEXIST && place < MOST_FAILED_RANKS ? 0 : cause;
    }
    return cause;
}

static void save(attempt *work)
{
    nl_tally *tally = nl_saves_tally();
    work->cause = state.has_place || work->is_suspect ? find_place(tally) : EEXIST;
    if (!work->cause)
        work->cause = nl_saves_write(NL_SPOOL_SAVED, work->ending);
    if (work->cause == EEXIST || state.has_spoken || !nl_has_ended(work->ending))
        return;
    if (work->cause)
        give_up(work, work->cause);
    else
        work->must_speak = nl_tally_claim_notice(tally);
    state.has_spoken = work->must_speak;
}

static void add_what_happened(nl_fixed_text *line, nl_ending_cause cause)
{
    if (cause == NL_ENDED_BY_EXIT) {
        nl_fixed_add(line, "the program ended without a collective finalize");
        return;
    }
    nl_fixed_add(line, "rank ");
    nl_fixed_add_number(line, (uint64_t)nl_saves_tally()->rank);
    nl_fixed_add(line, cause == NL_ENDED_BY_MPI_ABORT ? " called " : " got ");
    nl_fixed_add(line, cause == NL_ENDED_BY_MPI_ERROR ? "a fatal MPI error" : nl_ending_words[cause]);
}

/* strerror is not safe in a signal handler. */
static void add_fault(nl_fixed_text *line, int cause)
{
    const char *text = cause == ENOSPC || cause == EDQUOT || cause == EFBIG  ? "there is no room"
                       : cause == EACCES || cause == EPERM || cause == EROFS ? "it may not be written"
                       : cause == ENOENT || cause == ENOTDIR                 ? "there is no such folder"
                       : cause == ETIMEDOUT                                  ? "the disk does not answer"
                                                                             : NULL;
    nl_fixed_add(line, text ? text : "error ");
    if (!text)
        nl_fixed_add_number(line, (uint64_t)cause);
}

static void speak(void *context)
{
    const attempt *work = context;
    nl_fixed_text line = {0};
    add_what_happened(&line, work->ending.cause);
    nl_fixed_add(&line, work->cause ? ", and cannot leave its recording in " : NL_SO_RANKS_LEAVE);
    nl_fixed_add(&line, nl_saves_tally()->job.folder);
    nl_fixed_add(&line, work->cause ? ": " : NL_IF_NO_REPORT);
    if (work->cause)
        add_fault(&line, work->cause);
    nl_write_line(line.text);
    if (!nl_worker_folder_exists())
        return;
    line = (nl_fixed_text){0};
    nl_fixed_add(&line, "the recordings of its workers are in ");
    nl_fixed_add(&line, nl_worker_folder());
    nl_fixed_add(&line, "; " NL_HOW_TO_READ);
    nl_write_line(line.text);
}

/* --- Endings that allow only what a signal handler may do --- */

static void save_unless_spooled(void *context)
{
    attempt *work = context;
    if (!(work->is_spooled = nl_spool_set_ending(work->ending)))
        save(work);
}

/* A launcher kills all ranks once one has died, so the first to end would take the others' time to save from them. With
 * a spool they need only a moment, and there is no folder in which to count them. The many ranks that have saved
 * nothing leave the disk alone, and wait for the whole time. */
static void wait_for_peers(void *context)
{
    const attempt *work = context;
    const nl_tally *tally = nl_saves_tally();
    if (work->is_spooled) {
        poll(NULL, 0, work->is_suspect ? 0 : PEERS_PATIENCE_MS / 2);
        return;
    }
    bool has_saved = !work->cause;
    if (has_saved)
        nl_tally_mark_arrival(tally);
    while (!work->is_suspect && nl_ns_since_1970() - work->ending.when_ns < PEERS_PATIENCE_MS * (NL_SECOND_NS / 1000)) {
        if (has_saved && nl_tally_arrivals(tally) >= NL_MIN(tally->job.size, NL_DETAIL_RANKS))
            return;
        poll(NULL, 0, 5);
    }
}

static void save_within_bounds(attempt work)
{
    int patience_ms = SAVE_PATIENCE_MS + (int)(nl_store_bytes() / BYTES_FOR_ANOTHER_MS);
    if (!nl_call_within(patience_ms, save_unless_spooled, &work)) {
        state.stalled_ns = nl_ns_since_1970();
        give_up(&work, ETIMEDOUT);
    }
    if (work.must_speak)
        nl_call_within(LINE_PATIENCE_MS, speak, &work);
    if (state.has_arrived || nl_saves_tally()->job.size == 1)
        return;
    state.has_arrived = true;
    nl_call_within(PEERS_PATIENCE_MS, wait_for_peers, &work);
}

/* The caller has blocked all signals. If it has interrupted a save of this thread's that will never go on, it starts
 * that again. */
static void save_in_haste(nl_ending_cause cause, bool is_final, const sigset_t *mask)
{
    if (armed != getpid() || nl_is_wrapper(true) || is_recent(state.stalled_ns))
        return;
    if (!(is_final && nl_saves_lock_is_held()) && !nl_saves_lock(SAVE_PATIENCE_MS))
        return;
    if (!nl_saves_are_over())
        save_within_bounds(attempt_for(cause, is_final, mask));
    nl_saves_unlock();
}

/* Before _exit, or a call that aborts the job. Shells end by _exit, so a process that may be a wrapper saves nothing
 * then. */
static void on_last_call(nl_ending_cause cause)
{
    int their_errno = errno;
    void (*call)(void) = before_exit;
    if (call && cause == NL_ENDED_BY_EXIT)
        call();
    sigset_t all, theirs;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &theirs);
    if (cause != NL_ENDED_BY_EXIT || !nl_may_be_wrapper())
        save_in_haste(cause, true, &theirs);
    sigprocmask(SIG_SETMASK, &theirs, NULL);
    nl_signals_give_way();
    errno = their_errno;
}

bool nl_endings_are_over(void)
{
    return armed && state.latest.is_final;
}

bool nl_endings_exit_in_haste(void)
{
    nl_signals_give_way();
    sigset_t mask = present_mask();
    if (armed != getpid() || !(state.latest.is_final || nl_signal_is_being_handled(state.latest.cause, &mask)))
        return false;
    on_last_call(NL_ENDED_BY_EXIT);
    return true;
}

/* --- Other endings --- */

int nl_endings_exit(bool is_awaited)
{
    if (!nl_saves_lock(SAVE_PATIENCE_MS))
        return ETIMEDOUT;
    sigset_t mask = present_mask();
    attempt work = attempt_for(NL_ENDED_BY_EXIT, true, &mask);
    state.has_place |= is_awaited;
    nl_spool_set_ending(work.ending);
    save(&work);
    if (work.must_speak && !work.cause)
        speak(&work);
    if (!work.cause && !state.has_arrived)
        nl_tally_mark_arrival(nl_saves_tally());
    nl_saves_unlock();
    return work.cause;
}

void nl_endings_watchdog(int64_t when_ns, bool is_suspect)
{
    if (!nl_saves_lock(SAVE_PATIENCE_MS))
        return;
    state.latest = (nl_ending){.cause = NL_ENDED_BY_WATCHDOG, .is_final = true, .when_ns = when_ns};
    nl_spool_set_ending(state.latest);
    if (!nl_saves_are_over())
        save(&(attempt){.ending = state.latest, .is_suspect = is_suspect});
    nl_saves_unlock();
}

/* --- Periodic saves --- */

/* Of the heap and of the resident memory, which follows it only as the pages are written. 0 unless the heap is sampled.
 */
static uint64_t sum_of_peaks(void)
{
    return nl_process.has_heap_samples ? nl_holders_peak_bytes() + nl_resident_peak_bytes() : 0;
}

/* The out-of-memory killer may come long before the next save is due. */
static bool memory_has_grown(void)
{
    enum { LEAST_BYTES = 64 << 20 };
    return sum_of_peaks() > state.saved_bytes + NL_MAX(state.saved_bytes / 4, LEAST_BYTES);
}

/* One that fails leaves the last as it was. */
static void save_if_due(void)
{
    time_t now = time(NULL);
    if (!nl_saves_lock(0))
        return;
    if ((now >= state.next_save || memory_has_grown()) && !nl_saves_are_over() && !nl_is_wrapper(true)) {
        state.next_save = NL_MAX(state.next_save, now + (now - state.started) / 4);
        state.saved_bytes = sum_of_peaks();
        nl_guest guest = nl_guest_enter();
        nl_saves_write(NL_SPOOL_SAVED, is_recent(state.latest.when_ns) ? state.latest : (nl_ending){0});
        nl_guest_leave(&guest);
    }
    nl_saves_unlock();
}

/* A second thread changes a plain serial program: malloc and stdio begin to lock, and Python warns of fork. Whoever
 * samples the heap has asked for one. */
static bool may_have_thread(void)
{
    return nl_process.has_heap_samples || nl_world_size() != 1 || nl_world_is_learnt() ||
           nl_proc_number("/proc/self/status", "Threads") > 1;
}

void nl_endings_redirect(void (*at_exit)(void))
{
    before_exit = at_exit;
    nl_hooks_set(on_last_call);
}

static bool is_detailed_by_default(const nl_job *job)
{
    if (job->is_left_out)
        return false;
    return job->size ? nl_schedule_keeps_detail(job->position, job->size) : job->position < NL_DETAIL_RANKS;
}

void nl_endings_arm(const nl_job *job, const nl_settings *settings)
{
    nl_saves_plan(job, settings);
    if (!nl_saves_lock(SAVE_PATIENCE_MS))
        return;
    bool is_detailed = is_detailed_by_default(job);
    time_t now = time(NULL);
    state = (__typeof__(state)){.has_place = is_detailed, .started = now, .next_save = now + FIRST_SAVE_S};
    nl_saves_unlock();
    armed = getpid();
    nl_endings_redirect(NULL);
    nl_signals_cover(save_in_haste);
    if (is_detailed && !nl_spool_exists() && may_have_thread())
        nl_heartbeat_start(save_if_due, NL_SECOND_NS);
}

void nl_endings_disarm(void)
{
    if (!armed)
        return;
    nl_heartbeat_stop(save_if_due);
    armed = 0;
    nl_signals_uncover();
    nl_saves_discard();
}

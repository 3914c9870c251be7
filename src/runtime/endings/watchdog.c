/* A rank that has stood still for long enough writes the time into the roll call, at each look. If the first rank
 * stands still too, and sees all words change within a few looks, it writes its verdict. Each rank then saves, answers
 * with SAVED, and exits when the first has reported and removed the file. No two clocks are ever compared. */
#include "runtime/endings/watchdog.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/guest.h"
#include "base/nanoseconds.h"
#include "base/own_stack.h"
#include "readers/spool/spool_folder.h"
#include "recorder/process.h"
#include "recorder/stillness.h"
#include "recorder/storage/heartbeat.h"
#include "runtime/deadline.h"
#include "runtime/endings/endings.h"
#include "runtime/endings/roll_call.h"
#include "runtime/identity.h"
#include "runtime/report.h"
#include "runtime/saves.h"
#include "sampling/sampler.h"
#include "viewers/wording/hang.h"
#include "viewers/wording/positions.h"
#include "viewers/wording/units.h"

enum {
    STATUS = 124, /* as that of timeout */
    SAVED = -1,
    LOOKS_IN_PATIENCE = 16,
    LONGEST_PAUSE_S = 30,
    LOOKS_IN_ROLL_CALL = 4,
    SAVING_S = 5,
    REPORTING_S = 120,
    MOST_POSITIONS = 12
};

/* Only our thread uses it, while that has the job. */
static struct {
    const nl_settings *settings; /* NULL while there is no watchdog */
    nl_job job;
    uint64_t pause_ns;
    nl_stillness stillness;
    bool has_answered;
    nl_roll_word old_verdict; /* of an earlier job of the same name */
    int looks;                /* in the first rank's present roll call */
    nl_roll_word *before, *now;
} watch;

static int word_count(void)
{
    return NL_WORD_OF(watch.job.size);
}

static bool is_first_rank(void)
{
    return watch.job.position == 0;
}

static bool have_all_answered(void)
{
    nl_roll_read(&watch.job, watch.looks ? watch.now : watch.before, word_count());
    bool have_all = watch.looks > 0;
    for (int place = NL_WORD_OF(0); have_all && place < word_count(); place++)
        have_all = watch.now[place] > 0 && watch.now[place] != watch.before[place];
    watch.looks = (watch.looks + 1) % LOOKS_IN_ROLL_CALL;
    return have_all;
}

static bool have_all_saved(void)
{
    nl_roll_read(&watch.job, watch.now, word_count());
    for (int place = NL_WORD_OF(0); place < word_count(); place++)
        if (watch.now[place] != SAVED)
            return false;
    return true;
}

static bool is_report_written(void)
{
    return !nl_roll_read(&watch.job, &(nl_roll_word){0}, 1);
}

static void wait_until(bool (*is_done)(void), uint64_t patience_ns)
{
    for (uint64_t start_ns = nl_system_ns(); !is_done() && nl_system_ns() - start_ns < patience_ns;)
        usleep((useconds_t)(watch.pause_ns / 4000));
}

static void say_why(void)
{
    nl_string time = {0};
    nl_add_long_time(&time, watch.settings->watchdog_ns);
    nl_warn("no rank has made progress for %s, so the watchdog ends the job", nl_string_text(&time));
    free(time.items);
}

static void report(void)
{
    const nl_tally *tally = nl_saves_tally();
    nl_recovery recovery;
    nl_error fault = {0};
    if (nl_read_spool(&recovery, tally->job.folder, (nl_spool_options){.job = tally->set}, &fault)) {
        nl_add_hang(&recovery.notes, recovery.profile);
        nl_add_positions(&recovery.notes, recovery.profile, MOST_POSITIONS);
        nl_warn_lines(&recovery.notes);
        nl_warn("the recordings are in %s; " NL_HOW_TO_READ, tally->job.folder);
        nl_report_deliver(watch.settings, recovery.profile, tally->rank, true, &fault);
    } else {
        nl_warn("%s", fault.text);
    }
    nl_recovery_free(&recovery);
}

/* The program's threads may hold any lock for good, so a timer ends the process if we cannot. */
static void end_job(void *verdict)
{
    uint64_t saving_ns = 2 * watch.pause_ns + SAVING_S * NL_SECOND_NS, all_ns = saving_ns + REPORTING_S * NL_SECOND_NS;
    nl_die_within((int)(all_ns / NL_SECOND_NS) + 2 * LONGEST_PAUSE_S);
    if (is_first_rank())
        say_why();
    nl_sampler_collect();
    nl_endings_watchdog(*(nl_roll_word *)verdict, watch.stillness.is_outside_mpi);
    nl_roll_write(&watch.job, NL_WORD_OF(watch.job.position), SAVED);
    if (is_first_rank()) {
        wait_until(have_all_saved, saving_ns);
        report();
        nl_roll_remove(&watch.job);
    } else {
        wait_until(is_report_written, all_ns);
    }
    _exit(STATUS);
}

static void answer_roll_call(void)
{
    nl_roll_word verdict;
    nl_roll_read(&watch.job, &verdict, 1);
    if (!watch.has_answered)
        watch.old_verdict = verdict;
    watch.has_answered = true;
    nl_roll_write(&watch.job, NL_WORD_OF(watch.job.position), nl_ns_since_1970());
    if (is_first_rank() && have_all_answered()) {
        verdict = nl_ns_since_1970();
        nl_roll_write(&watch.job, NL_VERDICT, verdict);
    }
    if (verdict && verdict != watch.old_verdict)
        nl_call_with_room(end_job, &verdict);
}

/* Our thread may have other jobs, for which it wakes more often. */
static void look(void)
{
    if (nl_system_ns() - watch.stillness.looked_ns < watch.pause_ns)
        return;
    nl_guest guest = nl_guest_enter();
    nl_stillness_look(&watch.stillness, 2 * watch.pause_ns);
    if ((double)watch.stillness.still_ns >= watch.settings->watchdog_ns)
        answer_roll_call();
    else
        watch.looks = 0;
    nl_guest_leave(&guest);
}

void nl_watchdog_start(const nl_job *job, const nl_settings *settings)
{
    if (!settings->watchdog_ns)
        return;
    if (!job->size || job->size != nl_world_size()) {
        if (nl_world_rank() == 0)
            nl_warn("NESTLOG_WATCHDOG is ignored: it needs all ranks of the job in one report");
        return;
    }
    nl_process.has_watchdog = true;
    watch.settings = settings;
    watch.job = *job;
    watch.pause_ns =
        (uint64_t)NL_MIN(settings->watchdog_ns / LOOKS_IN_PATIENCE, (double)(LONGEST_PAUSE_S * NL_SECOND_NS));
    if (is_first_rank()) {
        watch.before = nl_zeroed((size_t)word_count(), sizeof *watch.before);
        watch.now = nl_zeroed((size_t)word_count(), sizeof *watch.now);
    }
    if ((is_first_rank() && (!watch.before || !watch.now)) || nl_heartbeat_start(look, (long)watch.pause_ns) != 0)
        nl_warn("NESTLOG_WATCHDOG is ignored: rank %d has no memory for its thread", nl_world_rank());
}

void nl_watchdog_stop(void)
{
    if (!watch.settings)
        return;
    nl_heartbeat_stop(look);
    if (watch.has_answered)
        nl_roll_remove(&watch.job);
    free(watch.before);
    free(watch.now);
    free(watch.stillness.threads.items);
    watch = (__typeof__(watch)){0};
}

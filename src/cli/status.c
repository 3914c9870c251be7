/* Where every rank is, from the spool, once or again and again. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/verbs.h"
#include "readers/spool/spool_folder.h"
#include "viewers/wording/ending.h"
#include "viewers/wording/hang.h"
#include "viewers/wording/positions.h"
#include "viewers/wording/run.h"
#include "viewers/wording/warnings.h"

#define CLEAR_SCREEN "\033[H\033[2J"

/* Three missed heartbeats, for a busy host and clocks that differ a little. */
enum { SILENT_AFTER_S = 3, WATCH_PAUSE_S = 2, OTHER_LINES = 12 };

typedef enum { SILENT, EXITED, SAVED, FULL, FINALIZING, BEATING, CONDITIONS } condition;

static const struct {
    const char *what, *aside;
} words[CONDITIONS] = {[SILENT] = {.what = "last heartbeat", .aside = "; dead or stopped"},
                       [EXITED] = {.what = "exited", .aside = ""},
                       [SAVED] = {.what = "saved", .aside = ""},
                       [FULL] = {.what = "stopped spooling", .aside = ""},
                       [FINALIZING] = {.what = "last heartbeat", .aside = "; finalizing"},
                       [BEATING] = {.what = "last heartbeat", .aside = ""}};

static condition condition_of(const nl_pulse *pulse, int64_t now)
{
    if (pulse->state == NL_SPOOL_SAVED)
        return SAVED;
    if (pulse->is_full || pulse->state == NL_SPOOL_EXITED || pulse->state == NL_SPOOL_FINISHED)
        return pulse->is_full ? FULL : EXITED;
    return now - pulse->heard > SILENT_AFTER_S ? SILENT : pulse->state == NL_SPOOL_FINALIZING ? FINALIZING : BEATING;
}

/* The rank that fell silent first is likely the one that took the others with it, so it is named. */
static void add_condition(nl_string *lines, const nl_recovery *recovery, condition which, int64_t now)
{
    nl_ranges ranges = {0};
    nl_span set = {0};
    const nl_pulse *first = NULL, *last = NULL;
    NL_EACH (const nl_pulse, pulse, recovery->pulses.items, recovery->pulses.count) {
        if (condition_of(pulse, now) != which)
            continue;
        nl_ranks_extend(&ranges, &set, (nl_range){.first = pulse->rank, .count = 1, .stride = 1});
        first = first && first->heard <= pulse->heard ? first : pulse;
        last = last && last->heard >= pulse->heard ? last : pulse;
    }
    if (first && last) {
        nl_ranks_describe(lines, nl_ranks_in(&ranges, set));
        nl_string_format(lines, ": %s %lld s ago%s", words[which].what, (long long)NL_MAX(now - last->heard, 0),
                         words[which].aside);
        if (last->heard - first->heard > SILENT_AFTER_S)
            nl_string_format(lines, "; rank %d was the first, %lld s ago", first->rank,
                             (long long)(now - first->heard));
        nl_string_add_char(lines, '\n');
    }
    lines->failed |= ranges.failed;
    free(ranges.items);
}

static bool print_status(const nl_recovery *recovery, const char *lead, uint32_t most_positions, nl_error *error)
{
    nl_string lines = {0};
    nl_string_format(&lines, "%sjob %s, ", lead, recovery->job);
    nl_add_run(&lines, recovery->profile);
    nl_string_add_char(&lines, '\n');
    nl_add_ending(&lines, recovery->profile);
    nl_string_add_char(&lines, '\n');
    uint32_t before_hang = lines.count;
    nl_add_hang(&lines, recovery->profile);
    nl_string_add(&lines, lines.count > before_hang ? "\n" : "");
    nl_add_positions(&lines, recovery->profile, most_positions);
    nl_string_add_char(&lines, '\n');
    int64_t now = time(NULL);
    for (int which = 0; which < CONDITIONS; which++)
        add_condition(&lines, recovery, (condition)which, now);
    nl_spool_warnings(&lines, recovery->profile);
    int cause = lines.failed ? ENOMEM : fputs(lines.items, stdout) == EOF || fflush(stdout) ? errno : 0;
    free(lines.items);
    return !cause || cause == EPIPE ||
           nl_fail(error, NESTLOG_ERROR_FILE, "cannot write standard output: %s", strerror(cause));
}

typedef struct {
    char job[NL_SPOOL_NAME_BYTES], age[NL_SPOOL_NAME_BYTES];
} shown_job;

/* `seen` is from the round before, or empty. False when there is no more to show. */
static bool refresh(const nl_request *request, shown_job *seen, nl_error *error)
{
    nl_recovery recovery;
    nl_error fault = {0};
    bool is_read = nl_read_spool(&recovery, request->words[0],
                                 (nl_spool_options){.job = request->job, .omits_rows = true}, &fault);
    bool has_ended = strcmp(recovery.job, seen->job) != 0 && strcmp(recovery.age, seen->age) < 0, goes_on = !has_ended;
    bool fills_screen = request->watch && isatty(STDOUT_FILENO),
         shows_notes = !has_ended && (fills_screen || !*seen->job);
    if (has_ended) {
        printf("\njob %s has ended; its spool is gone\n", seen->job);
    } else if (is_read) {
        struct winsize screen = {0};
        if (fills_screen)
            ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen);
        uint32_t most_positions = screen.ws_row ? (uint32_t)NL_MAX(screen.ws_row - OTHER_LINES, 3) : UINT32_MAX;
        goes_on = print_status(&recovery, fills_screen ? CLEAR_SCREEN : *seen->job ? "\n" : "", most_positions, error);
        memcpy(seen->job, recovery.job, sizeof seen->job);
        memcpy(seen->age, recovery.age, sizeof seen->age);
    } else if (!*seen->job || fault.status == NESTLOG_ERROR_MEMORY) { /* else the job may be removing its files */
        goes_on = nl_fail(error, fault.status, "%s", fault.text);
    }
    if (shows_notes)
        nl_warn_lines(&recovery.notes);
    nl_recovery_free(&recovery);
    return goes_on && !ferror(stdout);
}

nl_outcome nl_verb_status(const nl_request *request, nl_error *error)
{
    shown_job seen = {0};
    while (refresh(request, &seen, error) && request->watch)
        sleep(WATCH_PAUSE_S);
    return error->status == NESTLOG_OK ? NL_DONE : NL_FAILED;
}

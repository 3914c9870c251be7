#include "runtime/worker_reports.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/ancestry.h"
#include "base/nanoseconds.h"
#include "base/text.h"
#include "profile/query.h"
#include "readers/spool/spool_file.h"
#include "runtime/identity.h"
#include "runtime/report.h"
#include "runtime/worker_folder.h"
#include "runtime/workers.h"
#include "sampling/python/interpreter.h"
#include "tables/activities.h"
#include "tables/timeline.h"

typedef struct {
    const nl_settings *settings;
    DIR *folder;
    nl_symbolizer symbolizer;
    nl_string last_written;
    int written, running;
} collector;

/* What any Python does as it starts and ends. Sampled tasks lie below the start of the worker, or of a thread. */
static bool is_routine(const nl_profile *profile, const nl_node *node)
{
    const char *name = nl_node_name(profile, node);
    bool is_outside_tasks = node->depth == 1 && nl_is_function(profile, node) && fnmatch("*._bootstrap", name, 0) != 0;
    return is_outside_tasks || nl_text_starts(name, NL_IMPORT) || strcmp(name, "Python's exit") == 0;
}

/* The standard library generates some of its code, whose file is in angle brackets. */
static bool is_programs(const nl_profile *profile, const nl_node *node)
{
    const char *file = nl_node_category(profile, node);
    return nl_node_meaning(profile, node).category == NL_ANY_CATEGORY &&
           (!nl_is_function(profile, node) || (*file && *file != '<'));
}

/* A task that is a function of a runtime shows only by its time. */
static bool has_worked(const nl_profile *profile)
{
    enum { LONGER_THAN_A_START_NS = NL_SECOND_NS / 10 };
    nl_u128 busy_ns = 0;
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        if (is_routine(profile, node)) {
            i += node->descendants;
            continue;
        }
        if (is_programs(profile, node))
            return true;
        nl_activity_sums self = nl_self_by_activity(profile, i, NL_ALL_RANKS);
        busy_ns += self.ns[NL_COMPUTE] + self.ns[NL_IN_FILES];
    }
    return busy_ns > LONGER_THAN_A_START_NS;
}

/* False if the file must stay. One that is no spool yet is of a worker that was ended as it started. */
static bool report(collector *work, int file, pid_t worker)
{
    nl_spool_header header = {0};
    nl_error fault = {0};
    nl_profile *profile =
        nl_read_spool_file(file, (nl_spool_options){.is_finished = true}, &work->symbolizer, &header, &fault);
    if (!profile && header.magic)
        nl_warn("cannot read the recording of worker %ld in %.800s: %s", (long)worker, nl_worker_folder(), fault.text);
    if (!profile)
        return !header.magic;
    bool is_done = !has_worked(profile);
    if (!is_done) {
        nl_timeline_rebase(profile);
        nl_string_cut(&work->last_written, 0);
        is_done = nl_report_deliver_for_worker(work->settings, profile, header.rank, worker, &work->last_written);
        work->written += is_done;
    }
    nestlog_profile_free(profile);
    return is_done;
}

/* Ranks on one host share the folder if they are of one run. The first to rename a file has it. */
static void take_file(collector *work, const char *name)
{
    char host[16], taken[NAME_MAX + 8];
    int length = snprintf(host, sizeof host, NL_WORKER_HOST, (unsigned)nl_host_hash());
    if (strncmp(name, host, (size_t)length) != 0)
        return;
    pid_t worker = (pid_t)strtol(name + length, NULL, 10);
    if (nl_process_is_running(worker)) {
        work->running += nl_process_descends_from(worker, getpid());
        return;
    }
    int folder = dirfd(work->folder);
    snprintf(taken, sizeof taken, "taken-%s", name);
    if (renameat(folder, name, folder, taken) != 0)
        return;
    int file = openat(folder, taken, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0 && report(work, file, worker))
        unlinkat(folder, taken, 0);
    else
        renameat(folder, taken, folder, name);
    if (file >= 0)
        close(file);
}

static void say_where(const collector *work, bool is_last_chance)
{
    if (work->last_written.count && work->written == 1)
        nl_warn("the profile of a worker is in %s", work->last_written.items);
    else if (work->last_written.count && work->written)
        nl_warn("the profiles of %d workers are in %s and beside it", work->written, work->last_written.items);
    if (work->running && is_last_chance)
        nl_warn("some workers are still running, and record into %.800s; nestlog show reads that folder",
                nl_worker_folder());
}

bool nl_has_workers_to_report(void)
{
    nl_python_find();
    return (nl_python || nl_python_is_unknown()) && nl_worker_folder_exists();
}

void nl_report_workers(const nl_settings *settings, bool is_last_chance)
{
    static nl_settings own;
    if (!settings)
        nl_settings_read_quietly(&own);
    collector work = {.settings = settings ? settings : &own, .folder = opendir(nl_worker_folder())};
    if (!work.folder)
        return;
    for (const struct dirent *entry; (entry = readdir(work.folder));)
        take_file(&work, entry->d_name);
    closedir(work.folder);
    rmdir(nl_worker_folder());
    say_where(&work, is_last_chance);
    nl_symbolizer_free(&work.symbolizer);
    free(work.last_written.items);
}

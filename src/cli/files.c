#include "cli/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/progress.h"
#include "profile/query.h"
#include "readers/read.h"
#include "readers/spool/spool_folder.h"
#include "transform/regroup.h"

static void show_progress(const char *name, uint64_t done, uint64_t size)
{
    if (!nl_progress_is_due())
        return;
    nl_string line = {0};
    nl_string_add(&line, "reading ");
    nl_text_show(&line, name, 50);
    if (size)
        nl_string_format(&line, ": %.0f%%", 100.0 * (double)done / (double)size);
    else
        nl_string_format(&line, ": %.1f MB", (double)done * 1e-6);
    nl_progress_show(nl_string_text(&line));
    free(line.items);
}

static void say_note(const char *name, const char *text)
{
    nl_progress_end();
    nl_warn("%.480s: %s", name, text);
}

static nl_profile *read_folder(const char *path, const char *job, nl_error *error)
{
    nl_recovery recovery;
    nl_profile *profile = NULL;
    if (nl_read_spool(&recovery, path, (nl_spool_options){.job = job}, error)) {
        profile = recovery.profile;
        recovery.profile = NULL;
    }
    nl_warn_lines(&recovery.notes);
    nl_recovery_free(&recovery);
    return profile;
}

/* A run that is cut short leaves the file of the run before it, if there was one. */
static void mention_newer_folder(const char *path, const struct stat *file)
{
    char folder[PATH_MAX];
    if (!nl_spool_folder_of(folder, path) || !nl_spool_is_newer(folder, file ? file->st_mtim : (struct timespec){0}))
        return;
    if (file)
        nl_warn("%.400s is older than %.400s, which a later run left that was cut short or is still running", path,
                folder);
    else
        nl_warn("a run that was cut short or is still running has left %.400s; nestlog show reads that folder", folder);
}

nl_profile *nl_read_argument(const char *path, const nl_request *request, nl_profile **old, nl_error *error)
{
    struct stat file;
    bool is_named = strcmp(path, "-") != 0, exists = is_named && stat(path, &file) == 0;
    bool is_folder = exists && S_ISDIR(file.st_mode);
    if (request->job && !is_folder) {
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "--job chooses among the jobs of a folder, and %.400s is none", path);
        return NULL;
    }
    if (is_named && !is_folder)
        mention_newer_folder(path, exists ? &file : NULL);
    nl_read_options options = {.weight_ns = NL_MAX(request->unit_ns, 0),
                               .weights = request->weights,
                               .note = say_note,
                               .progress = show_progress};
    nl_profile *profile = is_folder ? read_folder(path, request->job, error) : nl_read(path, options, old, error);
    if (profile && request->no_functions)
        nl_replace_profile(&profile, nl_without_functions(profile), error);
    nl_progress_end();
    return profile;
}

static bool is_file(const char *path, const struct stat *target)
{
    struct stat source;
    bool exists = (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &source) : stat(path, &source)) == 0;
    return exists && source.st_dev == target->st_dev && source.st_ino == target->st_ino;
}

int nl_count_inputs_at(const char *path, const nl_request *request)
{
    struct stat target;
    if (stat(path, &target) != 0 || !S_ISREG(target.st_mode))
        return 0;
    int count = 0;
    for (char **word = request->words; *word; word++)
        count += is_file(*word, &target);
    for (uint32_t i = 0; i < request->baselines.count; i++)
        count += is_file(request->baselines.items[i], &target);
    return count;
}

/* Few formats hold all that a profile does, so writing over an input could lose the run. */
static bool spares_inputs(const nl_output *output, const nl_request *request, nl_error *error)
{
    return output->stream || !nl_count_inputs_at(output->path, request) ||
           nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%s is an input; write to another file", output->name);
}

bool nl_plan_outputs(nl_outputs *outputs, const nl_request *request, nl_subject subject, const char *fallback,
                     nl_error *error)
{
    *outputs = (nl_outputs){0};
    if (!request->outputs.count && !fallback)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "say what to write, as in -o run.html");
    *outputs = nl_outputs_parse(request->outputs.count ? request->outputs.items : fallback, "", nl_writer_as(0));
    NL_EACH (nl_output, output, outputs->items, outputs->count) {
        output->subject = subject;
        output->may_be_cut = true;
        if (!nl_output_check(output, error) || !spares_inputs(output, request, error))
            return false;
    }
    return !outputs->failed || nl_fail_memory(error);
}

bool nl_check_weights(const nl_outputs *outputs, const nl_profile *profile, const nl_request *request, nl_error *error)
{
    uint32_t metric = request->metric ? nl_profile_find_metric(profile, request->metric) : NL_NONE;
    if (metric == NL_NONE || !profile->metrics.items[metric].is_gauge)
        return true;
    NL_EACH (const nl_output, output, outputs->items, outputs->count)
        if (output->viewer == nl_viewer_named("folded") || output->viewer == nl_viewer_named("speedscope"))
            return nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                           "%.400s is a gauge, which does not add up, so it cannot weigh the stacks of %.400s",
                           request->metric, output->name);
    return true;
}

bool nl_deliver(const nl_outputs *outputs, nl_view view, nl_error *error)
{
    view.is_decorated = true;
    NL_EACH (const nl_output, output, outputs->items, outputs->count)
        nl_output_write(output, view, error);
    return error->status == NESTLOG_OK;
}

bool nl_print(nl_write *write, nl_view view, nl_error *error)
{
    nl_output output = {.viewer = &(nl_viewer){.write[NL_PROFILE] = write},
                        .name = "standard output",
                        .stream = stdout,
                        .may_be_cut = true};
    view.is_decorated = true;
    return nl_output_write(&output, view, error);
}

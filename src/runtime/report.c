#include "runtime/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "profile/query.h"
#include "recorder/capture.h"
#include "recorder/last_error.h"
#include "recorder/storage/spool.h"
#include "reduce/reduce.h"
#include "runtime/identity.h"
#include "runtime/site.h"
#include "runtime/symbol_exchange.h"
#include "sampling/sampler.h"
#include "tables/timeline.h"
#include "viewers/options/brief.h"
#include "viewers/outputs/outputs.h"
#include "viewers/wording/warnings.h"

static _Atomic double threshold_set = -1;

nestlog_status nestlog_set_threshold(double percent)
{
    if (!(percent >= 0 && percent <= 100))
        return nl_set_error(NESTLOG_ERROR_ARGUMENT, "the threshold must be a percentage from 0 to 100");
    threshold_set = percent;
    nl_spool_set_threshold(percent);
    return NESTLOG_OK;
}

double nl_report_threshold(const nl_settings *settings)
{
    return threshold_set < 0 ? settings->threshold : threshold_set;
}

static nl_launch run;
static bool knows_run;

/* Early, while the program has no threads to read the environment that this may change. */
__attribute__((constructor)) static void join_run(void)
{
    int their_errno = errno;
    const char *outputs = getenv("NESTLOG_OUTPUT");
    if (!nl_launch_read(&run) && outputs && *outputs)
        nl_outputs_announce(0);
    knows_run = nl_launch_read(&run);
    errno = their_errno;
}

/* Every process of a run inherits the same setting, but a path that the program passes is its own choice. */
static const nl_launch *run_to_spare(const nl_settings *settings)
{
    return knows_run && !settings->has_own_outputs ? &run : NULL;
}

static nl_outputs outputs_of(const nl_settings *settings, int rank)
{
    nl_outputs outputs = nl_outputs_parse(settings->outputs, settings->folder, nl_writer_as(rank));
    if (settings->has_parents_outputs && !settings->has_own_outputs)
        nl_outputs_add_process_id(&outputs, getpid());
    NL_EACH (nl_output, output, outputs.items, outputs.count)
        output->spares.run = run_to_spare(settings);
    return outputs;
}

void nl_report_check(const nl_settings *settings, nl_error *error)
{
    nl_outputs outputs = outputs_of(settings, nl_world_rank());
    NL_EACH (const nl_output, output, outputs.items, outputs.count) {
        nl_error fault = {0};
        nl_output_check(output, &fault);
        nl_warn_of_error(&fault, error);
    }
    nl_outputs_free(&outputs);
}

static nl_profile *capture(const nl_comm *comm, const nl_settings *settings, bool is_final, nl_error *error)
{
    nl_error fault = {0};
    nl_detail_policy policy = nl_settings_detail_policy(settings, comm->rank, comm->size, nl_world_rank());
    nl_sampler_hold(is_final); /* naming takes long, and its samples would get a share of a run that has ended */
    nl_sampler_collect();
    nl_recording recording = nl_capture_now();
    nl_symbol_cache names = settings->sampling_rate ? nl_exchange_symbols(comm, &recording) : (nl_symbol_cache){0};
    nl_snapshot_options options = {
        .rank = nl_world_rank(), .keeps_rows = policy != NL_NEVER_DETAILED, .is_final = is_final, .symbols = &names};
    nl_profile *profile = nl_capture_from(recording, options, &fault);
    nl_sampler_hold(false);
    nl_symbol_cache_free(&names);
    if (policy == NL_DETAILED_IF_OUTLIER)
        nl_outlier_ranks_offer(profile);
    if (profile)
        profile->about.threshold = nl_report_threshold(settings);
    else
        nl_fail(error, fault.status, "%s on rank %d", fault.text, nl_world_rank());
    return profile;
}

nl_profile *nl_report_reduce(const nl_comm *comm, const nl_settings *settings, bool is_final, nl_error *error)
{
    nl_profile *merged = nl_reduce(comm, capture(comm, settings, is_final, error), error);
    if (!merged)
        return NULL;
    merged->about.threshold = nl_report_threshold(settings); /* a merge keeps that of the lowest rank in the world */
    nl_timeline_rebase(merged);
    return merged;
}

static bool write_one(const nl_output *output, const nl_profile *profile, bool is_final, nl_error *error)
{
    nl_error fault = {0};
    nl_view view = {.profile = profile, .omits_warnings = is_final && output->stream};
    view.most_rows = output->stream && nl_profile_has_functions(profile) ? nl_brief_rows(profile) : 0;
    nl_output_write(output, view, &fault);
    return nl_warn_of_error(&fault, error);
}

/* Or, if the program has closed or replaced that, to a file in the folder of init. */
static void write_to_stderr(const nl_settings *settings, const nl_profile *profile, bool is_final, nl_error *error)
{
    char path[NL_SETTING_BYTES + 64];
    snprintf(path, sizeof path, "%s/nestlog.%ld.txt", nl_settings_folder(settings), (long)getpid());
    nl_output output = {.viewer = nl_viewer_named("text"),
                        .name = "standard error",
                        .path = path,
                        .stream = nl_stream_is_safe(STDERR_FILENO) ? stderr : NULL};
    write_one(&output, profile, is_final, error);
}

/* So that a first run need not be repeated. Nobody has asked for the file, so a failure is only a line. */
static bool write_under_fresh_name(const nl_settings *settings, const nl_profile *profile, long process,
                                   nl_string *name)
{
    char date[32], path[2 * NL_SETTING_BYTES];
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    const char *folder = nl_settings_folder(settings);
    snprintf(path, sizeof path, "%s/nestlog-%.60s-%s-%ld.xml", folder, program_invocation_short_name, date, process);
    nl_output output = {
        .viewer = nl_viewer_named("xml"), .name = path + strlen(folder) + 1, .path = path, .spares.all = true};
    nl_string_add(name, output.name);
    return write_one(&output, profile, true, &(nl_error){0});
}

static void say_warnings(const nl_profile *profile)
{
    nl_string lines = {0};
    nl_warnings(&lines, profile);
    nl_warn_lines(&lines);
    free(lines.items);
}

static bool is_plain_file(const nl_output *output)
{
    return !output->stream && !nl_output_is_device(output);
}

static void deliver_to_user(const nl_settings *settings, const nl_profile *profile, int rank, bool is_final,
                            nl_error *error)
{
    nl_outputs outputs = outputs_of(settings, rank);
    bool any_written = false;
    NL_EACH (const nl_output, output, outputs.items, outputs.count)
        if (is_plain_file(output))
            any_written |= write_one(output, profile, is_final, error);
    NL_EACH (const nl_output, output, outputs.items, outputs.count) /* last, since a pipe may keep us waiting */
        if (!is_plain_file(output))
            any_written |= write_one(output, profile, is_final, error);
    if (outputs.failed)
        nl_fail_memory(error);
    if (!any_written && (outputs.count || outputs.failed || !nl_outputs_say_none(settings->outputs)))
        write_to_stderr(settings, profile, is_final, error);
    if (is_final)
        say_warnings(profile);
    nl_string name = {0};
    bool wants_fresh_file = is_final && !*settings->outputs && run.first_process && !settings->is_for_helper;
    if (wants_fresh_file && write_under_fresh_name(settings, profile, getpid(), &name))
        nl_warn("the profile is in %s; open it in a browser, or with nestlog show", nl_string_text(&name));
    free(name.items);
    nl_outputs_free(&outputs);
}

/* What goes wrong with the site's copy is no concern of the user's. */
void nl_report_deliver(const nl_settings *settings, nl_profile *profile, int rank, bool is_final, nl_error *error)
{
    if (!settings->is_for_site)
        deliver_to_user(settings, profile, rank, is_final, error);
    if (is_final)
        nl_site_deliver(profile, rank, settings->is_for_site ? error : &(nl_error){0});
}

/* Streams get it only if no file does, since there may be many workers. */
bool nl_report_deliver_for_worker(const nl_settings *settings, const nl_profile *profile, int rank, long process,
                                  nl_string *name)
{
    if (!*settings->outputs && run.first_process)
        return write_under_fresh_name(settings, profile, process, name);
    nl_error error = {0};
    nl_outputs outputs =
        nl_outputs_parse(settings->outputs, settings->folder, (nl_writer){.rank = rank, .process = process});
    if (!strstr(settings->outputs, "%p"))
        nl_outputs_add_process_id(&outputs, process);
    const nl_output *first = nl_outputs_first_file(&outputs);
    nl_string_add(name, first ? first->name : "");
    NL_EACH (const nl_output, output, outputs.items, outputs.count)
        if (!first || is_plain_file(output))
            write_one(output, profile, false, &error);
    if (!outputs.count)
        write_to_stderr(settings, profile, false, &error);
    nl_outputs_free(&outputs);
    return error.status == NESTLOG_OK;
}

bool nl_report_write(const nl_comm *comm, const nl_settings *settings, bool is_final, nl_error *error)
{
    nl_profile *profile = nl_report_reduce(comm, settings, is_final, error);
    if (error->status != NESTLOG_OK) {
        if (comm->rank == 0)
            nl_warn("cannot merge the ranks: %s", error->text);
        return false;
    }
    if (profile)
        nl_report_deliver(settings, profile, nl_world_rank(), is_final, error);
    nestlog_profile_free(profile);
    nl_comm_agree(comm, error);
    return true;
}

void nl_report_to_stderr(const nl_settings *settings)
{
    nl_profile *profile = nl_report_reduce(&nl_alone, settings, true, &(nl_error){0});
    if (profile)
        write_to_stderr(settings, profile, false, &(nl_error){0});
    nestlog_profile_free(profile);
}

#include "runtime/settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/site.h"
#include "base/switch.h"
#include "base/text.h"
#include "base/variables.h"
#include "base/without.h"
#include "recorder/process.h"
#include "recorder/registry.h"
#include "runtime/identity.h"
#include "viewers/outputs/outputs.h"

enum { RATE_NOT_SET = -1, USUAL_RATE = 250, HIGHEST_RATE = 10000 };

/* Each takes a trimmed value that is not empty, and returns whether it is good. */

static bool take_switch(nl_settings *settings, char *value)
{
    bool is_on;
    if (!nl_text_to_switch(value, &is_on))
        return false;
    settings->is_off = !is_on;
    return true;
}

/* This only checks, since each process goes by its own value. */
static bool check_switch(nl_settings *settings, char *value)
{
    (void)settings;
    return nl_text_to_switch(value, &(bool){false});
}

static bool take_adapters(nl_settings *settings, char *value)
{
    return nl_adapters_parse(value, &settings->left_out);
}

static bool take_sync(nl_settings *settings, char *value)
{
    return nl_text_to_switch(value, &settings->wants_sync);
}

static bool take_stacks(nl_settings *settings, char *value)
{
    bool is_on;
    double rate;
    if (nl_text_to_switch(value, &is_on))
        rate = is_on ? USUAL_RATE : 0;
    else if (!nl_text_to_real(value, &rate) || !(rate >= 2 && rate <= HIGHEST_RATE))
        return false;
    settings->sampling_rate = (int)rate;
    return true;
}

static bool take_timeline(nl_settings *settings, char *value)
{
    return nl_text_to_switch(value, &settings->has_timeline);
}

static bool take_io(nl_settings *settings, char *value)
{
    return nl_text_to_switch(value, &settings->records_files);
}

static bool take_memory(nl_settings *settings, char *value)
{
    return nl_text_to_switch(value, &settings->samples_heap);
}

static bool take_step(nl_settings *settings, char *value)
{
    return snprintf(settings->step, NL_SETTING_BYTES, "%s", value) > 0;
}

static bool take_fence(nl_settings *settings, char *value)
{
    for (nl_gpu gpu = 0; gpu < NL_GPUS; gpu++) {
        if (strcasecmp(value, nl_gpu_words[gpu]) == 0) {
            settings->fence = gpu;
            return true;
        }
    }
    bool is_on;
    return nl_text_to_switch(value, &is_on) && !is_on;
}

static bool take_exclude(nl_settings *settings, char *value)
{
    return snprintf(settings->exclude, NL_SETTING_BYTES, "%s", value) > 0;
}

static bool take_threshold(nl_settings *settings, char *value)
{
    return nl_text_to_percent(value, 100, &settings->threshold);
}

static bool take_watchdog(nl_settings *settings, char *value)
{
    return nl_text_to_patience(value, &settings->watchdog_ns);
}

static bool take_detail(nl_settings *settings, char *value)
{
    if (strcasecmp(value, "all") == 0 || strcasecmp(value, "none") == 0) {
        settings->detail = strcasecmp(value, "all") == 0 ? NL_DETAIL_ALL : NL_DETAIL_NONE;
        return true;
    }
    nl_ranges ranges = {0};
    nl_span set;
    bool is_list = nl_ranks_parse(&ranges, value, &set);
    free(ranges.items);
    if (is_list) {
        settings->detail = NL_DETAIL_LISTED;
        snprintf(settings->detail_ranks, NL_SETTING_BYTES, "%s", value);
    }
    return is_list;
}

static bool take_outputs(nl_settings *settings, char *value)
{
    return snprintf(settings->outputs, NL_SETTING_BYTES, "%s", value) > 0;
}

static bool take_metrics(nl_settings *settings, char *value)
{
    return snprintf(settings->metrics, NL_SETTING_BYTES, "%s", value) > 0;
}

static bool take_spool(nl_settings *settings, char *value)
{
    bool is_on;
    if (strcasecmp(value, "none") == 0)
        return true;
    if (nl_text_to_switch(value, &is_on))
        return !is_on;
    nl_string path = {0};
    if (*value != '/' && *settings->folder)
        nl_string_format(&path, "%s/", settings->folder);
    nl_outputs_expand(&path, value, nl_writer_as(nl_world_rank()));
    bool fits = !path.failed && path.count < NL_SETTING_BYTES;
    if (fits)
        memcpy(settings->spool, path.items, path.count);
    free(path.items);
    return fits;
}

static const struct {
    bool (*take)(nl_settings *settings, char *value);
    const char *expected;
} variables[NL_VARIABLES] = {
    [NL_SET_SWITCH] = {.take = take_switch, .expected = "on or off"},
    [NL_SET_OUTPUT] = {.take = take_outputs, .expected = "a list of outputs"},
    [NL_SET_THRESHOLD] = {.take = take_threshold, .expected = "a percentage from 0 to 100, such as 0.5"},
    [NL_SET_DETAIL] = {.take = take_detail, .expected = "all, none, or ranks such as 0-7,64"},
    [NL_SET_METRICS] = {.take = take_metrics, .expected = "a list of metrics"},
    [NL_SET_SYNC] = {.take = take_sync, .expected = "on or off"},
    [NL_SET_SPOOL] = {.take = take_spool, .expected = "the path of a folder"},
    [NL_SET_STACKS] = {.take = take_stacks, .expected = "on, off, or from 2 to 10000 samples a second"},
    [NL_SET_TIMELINE] = {.take = take_timeline, .expected = "on or off"},
    [NL_SET_STEP] = {.take = take_step, .expected = "the name of an event"},
    [NL_SET_FENCE] = {.take = take_fence, .expected = "cuda, hip or off"},
    [NL_SET_EXCLUDE] = {.take = take_exclude, .expected = "a list of names"},
    [NL_SET_DEBUG] = {.take = check_switch, .expected = "on or off"},
    [NL_SET_WITHOUT] = {.take = take_adapters, .expected = NL_ADAPTER_LIST},
    [NL_SET_PER_RANK] = {.take = check_switch, .expected = "on or off"},
    [NL_SET_WATCHDOG] = {.take = take_watchdog, .expected = NL_PATIENCE},
    [NL_SET_IO] = {.take = take_io, .expected = "on or off"},
    [NL_SET_MEMORY] = {.take = take_memory, .expected = "on or off"},
};

static const char *users_value(const char *variable)
{
    return getenv(variable);
}

static bool read_values(nl_settings *settings, const char *(*value_of)(const char *variable), nl_error *error)
{
    memset(settings, 0, sizeof *settings);
    settings->threshold = NL_DEFAULT_THRESHOLD;
    settings->has_timeline = true;
    settings->sampling_rate = RATE_NOT_SET;
    if (!getcwd(settings->folder, sizeof settings->folder))
        settings->folder[0] = '\0';
    bool all_good = true;
    for (size_t i = 0; i < NL_COUNT(variables); i++) {
        const char *typed = value_of(nl_variable_names[i]);
        char copy[NL_SETTING_BYTES];
        nl_error fault = {0};
        bool fits = snprintf(copy, sizeof copy, "%s", typed ? typed : "") < NL_SETTING_BYTES;
        char *value = nl_text_trim(copy);
        errno = 0;
        if (fits && (!*value || variables[i].take(settings, value)))
            continue;
        if (!fits)
            nl_fail(&fault, NESTLOG_ERROR_ARGUMENT, "%s is ignored: it is longer than %d bytes", nl_variable_names[i],
                    NL_SETTING_BYTES - 1);
        else if (errno == ENOMEM)
            nl_fail(&fault, NESTLOG_ERROR_MEMORY, "%s is ignored: out of memory", nl_variable_names[i]);
        else
            nl_fail(&fault, NESTLOG_ERROR_ARGUMENT, "%s=%.200s is ignored: it must be %s", nl_variable_names[i], typed,
                    variables[i].expected);
        all_good &= nl_warn_of_error(&fault, error);
    }
    if (settings->sampling_rate == RATE_NOT_SET) /* the heap's holders are functions of the same tree */
        settings->sampling_rate = settings->samples_heap ? USUAL_RATE : 0;
    return all_good;
}

bool nl_settings_read(nl_settings *settings, nl_error *error)
{
    bool all_good = read_values(settings, users_value, error);
    if (settings->wants_sync && nl_is_per_rank()) {
        settings->wants_sync = false;
        nl_warn("NESTLOG_SYNC is ignored: NESTLOG_PER_RANK allows no barrier");
    }
    nl_string slips = {0};
    nl_variables_check(&slips);
    nl_warn_lines(&slips);
    free(slips.items);
    return all_good;
}

/* It may not have what takes part in a job, ends it, or makes it depend on a folder. */
bool nl_settings_read_for_site(nl_settings *settings, nl_error *error)
{
    bool all_good = read_values(settings, nl_site_value, error);
    settings->is_for_site = true;
    settings->wants_sync = false;
    settings->fence = NL_NO_GPU;
    settings->watchdog_ns = 0;
    *settings->spool = '\0';
    return all_good;
}

void nl_settings_read_quietly(nl_settings *settings)
{
    bool was_spared = nl_stream_spare(STDERR_FILENO, true);
    nl_settings_read(settings, &(nl_error){0});
    nl_stream_spare(STDERR_FILENO, was_spared);
}

nl_detail_policy nl_settings_detail_policy(const nl_settings *settings, int position, int count, int world_rank)
{
    if (settings->detail == NL_DETAIL_SPREAD)
        return nl_default_detail_policy(position, NL_MAX(count, position + 1));
    if (settings->detail != NL_DETAIL_LISTED)
        return settings->detail == NL_DETAIL_ALL ? NL_ALWAYS_DETAILED : NL_NEVER_DETAILED;
    nl_ranges ranges = {0};
    nl_span set;
    bool is_listed =
        nl_ranks_parse(&ranges, settings->detail_ranks, &set) && nl_ranks_has(nl_ranks_in(&ranges, set), world_rank);
    free(ranges.items);
    return is_listed ? NL_ALWAYS_DETAILED : NL_NEVER_DETAILED;
}

/* Until init brings the first rank's settings, this process's own switch and exclusions count. */
__attribute__((constructor)) static void apply_own_settings(void)
{
    nl_switch(nl_variable_is_on(nl_variable_names[NL_SET_SWITCH], true));
    nl_registry_exclude(getenv(nl_variable_names[NL_SET_EXCLUDE]));
}

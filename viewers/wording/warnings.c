#include "viewers/wording/warnings.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/variables.h"
#include "profile/file_name.h"
#include "profile/path.h"
#include "profile/query.h"
#include "profile/short_name.h"
#include "rawdata/address.h"
#include "tables/lines.h"
#include "tables/metadata.h"
#include "viewers/wording/units.h"

#define LOST "a path's time went to the deepest recorded ancestor, and an amount or an iteration was left out"

/* $1 is the subject and $2 the detail. `unnamed` is for when a name that the sentence needs was not kept. */
static const struct {
    const char *named, *unnamed, *outcome;
} sentences[NL_METADATA_KINDS] = {
    [NL_WARNING_CROSSED_END] = {.named = "\"$1\" ended while \"$2\" was still open",
                                .unnamed = "events ended while others were still open",
                                .outcome = "the inner one was closed with it"},
    [NL_WARNING_NOT_OPEN] = {.named = "\"$1\" ended but was not open",
                             .unnamed = "events ended that were not open",
                             .outcome = "the end was ignored"},
    [NL_WARNING_UNKNOWN_ID] = {.named = "a begin or end in \"$2\" had the id $1, which was never registered",
                               .unnamed = "begins or ends had ids that were never registered",
                               .outcome = "it was ignored"},
    [NL_WARNING_BAD_AMOUNT] = {.named = "an amount of \"$1\" in \"$2\" was not a finite number",
                               .unnamed = "an amount was for no registered metric, or not a finite number",
                               .outcome = "it was left out"},
    [NL_WARNING_NOT_PAUSED] = {.named = NULL,
                               .unnamed = "nestlog_resume was called without nestlog_pause",
                               .outcome = "it was ignored"},
    [NL_WARNING_BAD_PLACE] = {.named = NULL,
                              .unnamed = "nestlog_attach was given a place that did not come from nestlog_here",
                              .outcome = "it was ignored"},
    [NL_WARNING_THREAD_EXIT] = {.named = "a thread ended while \"$1\" was still open",
                                .unnamed = "threads ended with events still open",
                                .outcome = "it was closed then"},
    [NL_WARNING_TOO_DEEP] = {.named = "\"$1\" began more than 1024 levels deep",
                             .unnamed = "events began more than 1024 levels deep",
                             .outcome = "the time went to the deepest recorded ancestor"},
    [NL_WARNING_TOO_MANY] = {.named = "a thread's limit on paths, amounts or loops was reached at \"$1\"",
                             .unnamed = "a thread's limit on paths, amounts or loops was reached",
                             .outcome = LOST},
    [NL_WARNING_NO_MEMORY] = {.named = "there was no memory to record \"$1\"",
                              .unnamed = "there was no memory to record some paths",
                              .outcome = LOST},
    [NL_WARNING_TOO_MANY_STACKS] = {.named = NULL,
                                    .unnamed = "the limit on different stacks was reached",
                                    .outcome =
                                        "later ones lack their innermost functions, or their MPI calls a caller"},
    [NL_WARNING_TOO_MANY_FILES] = {.named = NULL,
                                   .unnamed = "the limit on rows of files was reached",
                                   .outcome = "later ones are summed by folder, or as " NL_OTHER_FILES},
    [NL_WARNING_UNKNOWN_PYTHON] = {.named = NULL,
                                   .unnamed = "the program's Python is not one of 3.10 to 3.14",
                                   .outcome = "stacks have the interpreter's functions in place of Python's"},
    [NL_WARNING_GREENLETS] = {.named = NULL,
                              .unnamed = "the program has greenlets, which --python-functions cannot tell apart",
                              .outcome =
                                  "those that take turns nest in each other, which they do not with --stacks alone"},
    [NL_WARNING_UNHOOKED_THREADS] = {.named = NULL,
                                     .unnamed = "Python ran on a thread that its module threading did not start",
                                     .outcome =
                                         "--python-functions misses that before Python 3.12, and --stacks does not"},
    [NL_WARNING_OPENMP_GONE] = {.named = NULL,
                                .unnamed = "the OpenMP runtime let go of its tool, as it does at a hard pause",
                                .outcome = "later parallel regions are not recorded"},
    [NL_WARNING_SPOOL_FULL] = {.named = "the spool could not grow: $1",
                               .unnamed = "the spool could not grow",
                               .outcome = "recording went on in memory, and the spool has nothing later"},
    [NL_WARNING_LATER_WORD] = {.named = "the nestlog that read this profile does not know $1, and $2",
                               .unnamed = "the nestlog that read this profile does not know all its words",
                               .outcome = "a newer one reads the original whole"},
};

static void add_sentence(nl_string *lines, const nl_profile *profile, const nl_metadata *entry)
{
    const char *pattern = sentences[entry->kind].named;
    for (pattern = pattern && entry->subject ? pattern : sentences[entry->kind].unnamed; *pattern; pattern++) {
        if (*pattern == '$')
            nl_name_show(lines, profile, nl_text_of(profile, *++pattern == '1' ? entry->subject : entry->detail), 80);
        else
            nl_string_add_char(lines, *pattern);
    }
    if (entry->count == 1)
        nl_string_add(lines, " (once, ");
    else
        nl_string_format(lines, " (%llu times, ", (unsigned long long)entry->count);
    nl_ranks_describe(lines, nl_ranks_of(profile, entry->ranks));
    nl_string_format(lines, "); %s", sentences[entry->kind].outcome);
}

static void add_kind(nl_string *lines, const nl_profile *profile, nl_metadata_kind kind)
{
    const nl_metadata *commonest = NULL;
    uint64_t total = 0;
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count) {
        if (entry->kind != kind)
            continue;
        total += entry->count;
        if (!commonest || (entry->subject && (!commonest->subject || entry->count > commonest->count)))
            commonest = entry;
    }
    if (!commonest)
        return;
    add_sentence(lines, profile, commonest);
    if (total > commonest->count)
        nl_string_format(lines, "; %llu more of this kind with other names",
                         (unsigned long long)(total - commonest->count));
    nl_string_add_char(lines, '\n');
}

/* Each has an outcome of its own, so none can stand for the others. */
static void add_later_words(nl_string *lines, const nl_profile *profile)
{
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count) {
        if (entry->kind != NL_WARNING_LATER_WORD)
            continue;
        add_sentence(lines, profile, entry);
        nl_string_add_char(lines, '\n');
    }
}

/* An event may well exist on only some ranks. */
static bool matched_nowhere(const nl_profile *profile, const nl_metadata *entry, nl_variable setting)
{
    return entry->kind == NL_WARNING_NO_MATCH &&
           strcmp(nl_text_of(profile, entry->subject), nl_variable_names[setting]) == 0 &&
           nl_ranks_equal(nl_ranks_of(profile, entry->ranks), nl_ranks_of(profile, profile->about.ranks));
}

bool nl_step_matched_nothing(const nl_profile *profile)
{
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count)
        if (matched_nowhere(profile, entry, NL_SET_STEP))
            return true;
    return false;
}

static void add_unmatched(nl_string *lines, const nl_profile *profile, nl_variable setting, const char *which)
{
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count) {
        if (!matched_nowhere(profile, entry, setting))
            continue;
        nl_string_add_char(lines, '"');
        nl_text_show(lines, nl_text_of(profile, entry->detail), 80);
        nl_string_format(lines, "\" in %s matched no event or stage %s%s\n", nl_variable_names[setting], which,
                         nl_profile_has_functions(profile) ? "; a sampled function is neither" : "");
    }
}

static void add_sampling_gaps(nl_string *lines, const nl_profile *profile)
{
    static const char *const causes[NL_SAMPLING_GAPS] = {
        [NL_SIGNAL_BLOCKED] = "the program blocked SIGWINCH",
        [NL_SIGNAL_TAKEN] = "the program took SIGWINCH for itself",
        [NL_TIMER_REFUSED] = "the system refused a timer; see ulimit -i",
        [NL_STATE_HIDDEN] = "the system does not tell where a thread is blocked"};
    const double least_share = 0.01;
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count) {
        double mean_ns = 1e3 * (double)entry->count / profile->about.rank_count;
        if (entry->kind != NL_WARNING_NOT_SAMPLED || !(nl_profile_share(profile, mean_ns) >= least_share))
            continue;
        nl_add_time(lines, mean_ns);
        nl_string_add(lines, " of the threads' time (");
        nl_add_percent(lines, nl_profile_share(profile, mean_ns));
        nl_string_add(lines, " of the run, ");
        nl_ranks_describe(lines, nl_ranks_of(profile, entry->ranks));
        nl_string_add(lines, ") could not be sampled");
        for (int gap = 0; gap < NL_SAMPLING_GAPS; gap++)
            if (strcmp(nl_text_of(profile, entry->subject), nl_sampling_gap_words[gap]) == 0)
                nl_string_format(lines, ": %s", causes[gap]);
        nl_string_add_char(lines, '\n');
    }
}

/* A hook also makes the interpreter leave its fast path, so the cost is a typical one and not a measured one. */
static void add_cost_of_hooks(nl_string *lines, const nl_profile *profile)
{
    const double hook_ns = 75, least_share = 0.1;
    const nl_metadata *entry = nl_metadata_find(profile, NL_WARNING_PYTHON_HOOKS, -1);
    double mean_ns =
        entry ? fmin(hook_ns * (double)entry->count / profile->about.rank_count, nl_profile_run_ns(profile)) : 0;
    if (!(nl_profile_share(profile, mean_ns) >= least_share))
        return;
    nl_string_add(lines, "--python-functions itself takes about ");
    nl_add_time(lines, mean_ns);
    nl_string_add(lines, " (");
    nl_add_percent(lines, nl_profile_share(profile, mean_ns));
    nl_string_add(lines,
                  " of the run), so code that makes many small calls or runs generators looks slower than it is; "
                  "--stacks alone gives the true times\n");
}

static void add_open_events(nl_string *lines, const nl_profile *profile)
{
    uint32_t deepest = 0, count = 0;
    bool is_recovered = false;
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        is_recovered |= node->positions.count > 0;
        count += node->open_ranks.count > 0;
        if (node->open_ranks.count && node->depth > profile->nodes.items[deepest].depth)
            deepest = i;
    }
    if (!count)
        return;
    nl_string_add_char(lines, '"');
    nl_path_describe(lines, profile, deepest);
    nl_string_add(lines, "\" was still open (");
    nl_ranks_describe(lines, nl_ranks_of(profile, profile->nodes.items[deepest].open_ranks));
    nl_string_add_char(lines, ')');
    if (count > 1)
        nl_string_format(lines, ", and so %s %u other path%s", count == 2 ? "was" : "were", count - 1,
                         count == 2 ? "" : "s");
    const nl_metadata *source = nl_metadata_find(profile, NL_META_SOURCE, -1);
    bool is_saved = source && strcmp(nl_text_of(profile, source->detail), NL_SAVED_SOURCE) == 0;
    nl_string_format(lines, "; an open call counts up to %s\n",
                     is_saved       ? "its rank's last save"
                     : is_recovered ? "its rank's last heartbeat"
                                    : "the time of the report");
}

static void add_broken_stacks(nl_string *lines, const nl_profile *profile)
{
    enum { FEWEST_TO_MENTION = 25 }; /* a library that has just been loaded causes some */
    double all = 0, broken = 0;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        if (!node->depth || isnan(nl_node_samples(profile, node)) ||
            nl_is_function(profile, &profile->nodes.items[node->parent]))
            continue;
        all += nl_node_samples(profile, node);
        broken += strcmp(nl_node_name(profile, node), NL_NOT_UNWOUND) == 0 ? nl_node_samples(profile, node) : 0;
    }
    if (broken < FEWEST_TO_MENTION || broken < all / 100)
        return;
    nl_add_percent(lines, broken / all);
    nl_string_add(lines, " of the samples could not be unwound to their callers; they are under " NL_NOT_UNWOUND "\n");
}

void nl_spool_warnings(nl_string *lines, const nl_profile *profile)
{
    if (profile->about.missing_ranks.count) {
        nl_string_add(lines, "there is no recording of ");
        nl_ranks_describe(lines, nl_ranks_of(profile, profile->about.missing_ranks));
        nl_string_add(lines, "; all figures are of the other ranks\n");
    }
    add_kind(lines, profile, NL_WARNING_SPOOL_FULL);
}

void nl_warnings(nl_string *lines, const nl_profile *profile)
{
    nl_spool_warnings(lines, profile);
    for (int kind = NL_FIRST_WARNING; kind < NL_METADATA_KINDS; kind++)
        if (sentences[kind].outcome && kind != NL_WARNING_SPOOL_FULL && kind != NL_WARNING_LATER_WORD)
            add_kind(lines, profile, (nl_metadata_kind)kind);
    add_later_words(lines, profile);
    add_unmatched(lines, profile, NL_SET_STEP, "that the main thread began");
    add_unmatched(lines, profile, NL_SET_EXCLUDE, "that could be left out");
    add_sampling_gaps(lines, profile);
    add_broken_stacks(lines, profile);
    add_cost_of_hooks(lines, profile);
    add_open_events(lines, profile);
}

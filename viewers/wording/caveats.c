#include "viewers/wording/caveats.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/efficiency.h"
#include "analysis/scaling.h"
#include "base/text.h"
#include "profile/query.h"
#include "tables/metadata.h"
#include "viewers/wording/ending.h"
#include "viewers/wording/warnings.h"

/* The words around the runs of which something holds, and the verb for one run and for several. */
typedef struct {
    const char *opening, *of_one, *of_many, *closing;
} wording;

static const wording read_from = {"", " was", " were", " read from "},
                     unfinished = {"", " was", " were", " killed or still running, so the times cover only a part"},
                     cut_short = {"", " was", " were", " "},
                     hiding = {"", " hides", " hide", " small paths, whose figures are therefore unknown"},
                     sampled = {"", " has", " have", " sampled functions, and not all do"},
                     crowded = {"In ", "", "", ", the ranks spent much of the time waiting for a free core"},
                     warned = {"In ", "", "", ", "};

/* What holds of `count` runs. */
typedef struct {
    const wording *words;
    uint32_t detail_at, count;
    const nl_study_run *first;
} caveat;

typedef struct {
    NL_ARRAY(caveat) all;
    nl_string details;
} caveats;

static void note(caveats *list, const nl_study_run *run, const wording *words, const char *detail)
{
    NL_EACH (caveat, same, list->all.items, list->details.failed ? 0 : list->all.count) {
        if (same->words == words && strcmp(list->details.items + same->detail_at, detail) == 0) {
            same->count++;
            return;
        }
    }
    NL_APPEND(&list->all, ((caveat){.words = words, .detail_at = list->details.count, .count = 1, .first = run}));
    nl_string_add_bytes(&list->details, detail, strlen(detail) + 1);
}

static bool all_have_functions(const nl_study *study)
{
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count)
        if (!nl_profile_has_functions(run->profile))
            return false;
    return true;
}

static void note_run(caveats *list, const nl_study_run *run, bool all_are_sampled, nl_medium medium)
{
    const nl_profile *profile = run->profile;
    const nl_metadata *source = nl_metadata_find(profile, NL_META_SOURCE, -1);
    nl_string text = {0};
    if (nl_add_how_it_ended(&text, profile))
        note(list, run, &cut_short, nl_string_text(&text));
    nl_string_cut(&text, 0);
    if (source) {
        nl_text_show(&text, nl_text_of(profile, source->subject), 200);
        note(list, run, &read_from, nl_string_text(&text));
    }
    if (nl_profile_is_unfinished(profile))
        note(list, run, &unfinished, "");
    if (nl_hides_any(run->hiding))
        note(list, run, &hiding, "");
    if (!all_are_sampled && nl_profile_has_functions(profile))
        note(list, run, &sampled,
             medium == NL_ON_PAGE ? ", so compare only the paths of events" : "; try --no-functions");
    if (nl_profile_is_crowded(profile))
        note(list, run, &crowded, "");
    nl_string_cut(&text, 0);
    nl_warnings(&text, profile);
    for (char *rest = text.count ? text.items : NULL; rest && *rest;)
        note(list, run, &warned, strsep(&rest, "\n"));
    list->all.failed |= text.failed;
    free(text.items);
}

static void add_runs(nl_string *lines, const nl_view *view, const nl_study *study, const caveat *of)
{
    bool is_first_word = !*of->words->opening;
    uint32_t all = study->runs.count;
    if (of->count == all && all > 1) {
        nl_string_add(lines, all == 2 ? (is_first_word ? "Both runs" : "both runs")
                                      : (is_first_word ? "All runs" : "all runs"));
    } else if (view->comparison && all == 2) {
        nl_string_format(lines, "%s %s run", is_first_word ? "The" : "the", of->first->group_key ? "new" : "old");
    } else {
        nl_text_show(lines, of->first->name, 60);
        if (of->count > 1)
            nl_string_format(lines, " and %u other run%s", of->count - 1, of->count == 2 ? "" : "s");
    }
}

static bool lacks_different_ranks(const nl_study *study)
{
    const nl_profile *first = study->runs.items[0].profile;
    bool lacks_any = false, differs = false;
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count) {
        lacks_any |= run->profile->about.missing_ranks.count > 0;
        differs |= !nl_ranks_equal(nl_ranks_of(first, first->about.ranks),
                                   nl_ranks_of(run->profile, run->profile->about.ranks));
    }
    return lacks_any && differs;
}

static const char *command_of(const nl_study_run *run)
{
    const nl_metadata *program = nl_metadata_find(run->profile, NL_META_PROGRAM, -1);
    return program ? nl_text_of(run->profile, program->detail) : "";
}

/* The arguments may choose the problem or, for an interpreter, the program. */
static void add_other_arguments(nl_string *lines, const nl_study *study)
{
    const char *first = strchr(command_of(study->runs.items), ' ');
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count) {
        const char *own = strchr(command_of(run), ' ');
        if (!first || !own || strcmp(first, own) == 0)
            continue;
        nl_string_add(lines, "The runs had different arguments, so they may not solve one problem: \"");
        nl_text_show(lines, first + 1, 80);
        nl_string_add(lines, "\" and \"");
        nl_text_show(lines, own + 1, 80);
        nl_string_add(lines, "\".\n");
        return;
    }
}

void nl_add_caveats(nl_string *lines, const nl_view *view, const nl_study *study, nl_medium medium)
{
    caveats list = {0};
    bool all_are_sampled = all_have_functions(study);
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count)
        note_run(&list, run, all_are_sampled, medium);
    lines->failed |= list.all.failed || list.details.failed;
    NL_EACH (const caveat, each, list.all.items, list.details.failed ? 0 : list.all.count) {
        nl_string_add(lines, each->words->opening);
        add_runs(lines, view, study, each);
        nl_string_format(lines, "%s%s%s.\n", each->count == 1 ? each->words->of_one : each->words->of_many,
                         each->words->closing, list.details.items + each->detail_at);
    }
    if (lacks_different_ranks(study))
        nl_string_add(lines, "The means are over different ranks, so a change may be only that some are missing.\n");
    if (view->scaling && !view->scaling->is_weak)
        add_other_arguments(lines, study);
    free(list.all.items);
    free(list.details.items);
}

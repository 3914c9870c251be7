/* The report for a terminal: what ran, then the tables, then what to beware of. */
#include "viewers/terminal/text.h"

#include <string.h>

#include "base/text.h"
#include "tables/metadata.h"
#include "viewers/options/brief.h"
#include "viewers/terminal/grid.h"
#include "viewers/wording/ending.h"
#include "viewers/wording/hang.h"
#include "viewers/wording/memory.h"
#include "viewers/wording/positions.h"
#include "viewers/wording/run.h"
#include "viewers/wording/sources.h"
#include "viewers/wording/warnings.h"

/* Each key once; a key whose value differs between ranks shows its first. */
static void add_metadata(nl_string *lines, const nl_profile *profile)
{
    uint32_t start = lines->count;
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count) {
        if (entry->kind != NL_META_USER)
            continue;
        if (lines->count > start &&
            strcmp(nl_text_of(profile, entry[-1].subject), nl_text_of(profile, entry->subject)) == 0) {
            nl_string_add(lines, lines->items[lines->count - 1] == ')' ? "" : " (and others)");
            continue;
        }
        nl_string_add(lines, lines->count > start ? ", " : "");
        nl_text_show(lines, nl_text_of(profile, entry->subject), 30);
        nl_string_add(lines, ": ");
        nl_text_show(lines, nl_text_of(profile, entry->detail), 50);
    }
    nl_string_add(lines, lines->count > start ? "\n" : "");
}

bool nl_write_heading(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_string lines = {0};
    nl_add_ending(&lines, profile);
    nl_add_run(&lines, profile);
    if (profile->about.started) {
        nl_string_add(&lines, ", started ");
        nl_string_add_date(&lines, profile->about.started);
    }
    if (profile->host_memory.count) {
        nl_string_add(&lines, ", peak memory ");
        nl_add_peak(&lines, profile);
    }
    nl_string_add_char(&lines, '\n');
    add_metadata(&lines, profile);
    const nl_metadata *source = nl_metadata_find(profile, NL_META_SOURCE, -1);
    if (source) {
        nl_string_add(&lines, "Read from ");
        nl_text_show(&lines, nl_text_of(profile, source->subject), 200);
        nl_string_add(&lines, ".\n");
    }
    return nl_prose_write(&lines, "  ", file, view);
}

bool nl_write_warnings(FILE *file, const nl_view *view)
{
    nl_string lines = {0};
    if (!view->omits_warnings)
        nl_warnings(&lines, view->profile);
    nl_add_lack_of_names(&lines, view->profile);
    if (lines.count)
        fputs("\nWarnings\n", file);
    return nl_prose_write(&lines, "  ", file, view);
}

bool nl_write_positions(FILE *file, const nl_view *view)
{
    enum { MOST_LINES = 12 };
    nl_string lines = {0};
    if (!view->is_partial) {
        nl_add_hang(&lines, view->profile);
        nl_add_positions(&lines, view->profile, MOST_LINES);
    }
    if (lines.count)
        fputs("\nWhere the ranks were\n", file);
    return nl_prose_write(&lines, "  ", file, view);
}

static bool write_tree_and_loops(FILE *file, const nl_view *view)
{
    return nl_write_tree(file, view) && (view->is_partial || nl_write_loops(file, view));
}

static bool write_how_to_see_more(FILE *file, const nl_view *view, const nl_profile *profile, double raised)
{
    double own = profile->about.threshold;
    nl_string line = {0};
    nl_string_format(&line,
                     "\nTo be brief, this hides %u paths below %g%% of the run. --threshold %g shows them, --subtree "
                     "PATH looks into one path, and --flat sums them by name.",
                     nl_rows_above(profile, own).paths - nl_rows_above(profile, raised).paths, raised, own);
    return nl_prose_write(&line, "", file, view);
}

/* A profile of many paths gets a higher threshold than its own, if the view is to be brief. `folded` is the profile
 * without its numbered siblings, which are a row for each set. */
static bool write_folded_paths(FILE *file, const nl_view *view, const nl_profile *folded, const nl_numbered *numbered)
{
    nl_profile brief = *view->profile;
    double own = brief.about.threshold;
    brief.about.threshold = view->most_rows ? nl_threshold_for(folded, view->most_rows) : own;
    nl_view shown = *view;
    shown.profile = &brief;
    nl_selection selection = nl_view_threshold(&shown);
    selection.numbered = numbered;
    bool done = numbered->sets.count ? nl_write_selection(file, &shown, selection, write_tree_and_loops)
                                     : nl_write_above_threshold(file, &shown, write_tree_and_loops);
    return done && (brief.about.threshold == own || write_how_to_see_more(file, view, folded, brief.about.threshold));
}

static bool write_paths(FILE *file, const nl_view *view)
{
    nl_numbered numbered = view->profile->about.threshold > 0 ? nl_numbered_find(view->profile) : (nl_numbered){0};
    nl_profile *folded = numbered.sets.count ? nl_prune(view->profile, (nl_selection){.numbered = &numbered}) : NULL;
    bool done =
        (folded || !numbered.sets.count) && write_folded_paths(file, view, folded ? folded : view->profile, &numbered);
    nestlog_profile_free(folded);
    return nl_numbered_free(&numbered) && done;
}

bool nl_write_text(FILE *file, const nl_view *view)
{
    return nl_write_heading(file, view) && nl_write_headlines(file, view) && nl_write_positions(file, view) &&
           nl_write_own_code(file, view, write_paths) &&
           (view->is_partial || (nl_write_metrics(file, view) && nl_write_top_findings(file, view))) &&
           nl_write_warnings(file, view);
}

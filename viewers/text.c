/* The report for a terminal: what ran, then the tables, then what to beware of. */
#include "viewers/text.h"

#include <string.h>
#include <time.h>

#include "base/text.h"
#include "profile/query.h"
#include "viewers/grid.h"
#include "viewers/positions.h"
#include "viewers/units.h"
#include "viewers/warnings.h"

void nl_add_date(nl_string *string, int64_t seconds)
{
    time_t moment = seconds;
    struct tm parts;
    char text[32];
    if (gmtime_r(&moment, &parts) && strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts))
        nl_string_add(string, text);
}

void nl_add_run(nl_string *string, const nl_profile *profile)
{
    const nl_fact *program = nl_profile_fact(profile, NL_FACT_PROGRAM, -1);
    if (program) {
        nl_text_show(string, nl_text_of(profile, program->subject), 40);
        nl_string_add(string, ": ");
    }
    nl_ranks ranks = nl_ranks_of(profile, profile->about.ranks);
    uint32_t count = profile->about.rank_count, hosts = 0;
    NL_EACH (const nl_fact, fact, profile->facts.items, profile->facts.count)
        hosts += fact->kind == NL_FACT_HOST;
    if (!profile->about.ranks_unknown) {
        if (nl_ranks_at(ranks, count - 1) == (int32_t)count - 1)
            nl_string_format(string, "%u rank%s", count, count == 1 ? "" : "s");
        else
            nl_ranks_describe(string, ranks);
        if (hosts)
            nl_string_format(string, " on %u host%s", hosts, hosts == 1 ? "" : "s");
        nl_string_add(string, ", ");
    }
    nl_add_duration(string, nl_profile_run_ns(profile));
}

/* Each key once; a key whose value differs between ranks shows its first. */
static void add_metadata(nl_string *lines, const nl_profile *profile)
{
    uint32_t start = lines->count;
    NL_EACH (const nl_fact, fact, profile->facts.items, profile->facts.count) {
        if (fact->kind != NL_FACT_METADATA)
            continue;
        if (lines->count > start &&
            strcmp(nl_text_of(profile, fact[-1].subject), nl_text_of(profile, fact->subject)) == 0) {
            nl_string_add(lines, lines->items[lines->count - 1] == ')' ? "" : " (and others)");
            continue;
        }
        nl_string_add(lines, lines->count > start ? ", " : "");
        nl_text_show(lines, nl_text_of(profile, fact->subject), 30);
        nl_string_add(lines, ": ");
        nl_text_show(lines, nl_text_of(profile, fact->detail), 50);
    }
    nl_string_add(lines, lines->count > start ? "\n" : "");
}

bool nl_write_heading(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_string lines = {0};
    nl_add_run(&lines, profile);
    if (profile->about.started) {
        nl_string_add(&lines, ", started ");
        nl_add_date(&lines, profile->about.started);
    }
    nl_string_add_char(&lines, '\n');
    add_metadata(&lines, profile);
    const nl_fact *source = nl_profile_fact(profile, NL_FACT_SOURCE, -1);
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
    if (lines.count)
        fputs("\nWarnings\n", file);
    return nl_prose_write(&lines, "  ", file, view);
}

bool nl_write_positions(FILE *file, const nl_view *view)
{
    enum { MOST_LINES = 12 };
    nl_string lines = {0};
    if (!view->is_partial)
        nl_add_positions(&lines, view->profile, MOST_LINES);
    if (lines.count)
        fputs("\nWhere the ranks were\n", file);
    return nl_prose_write(&lines, "  ", file, view);
}

static bool write_tree_and_loops(FILE *file, const nl_view *view)
{
    return nl_write_tree(file, view) && (view->is_partial || nl_write_loops(file, view));
}

bool nl_write_text(FILE *file, const nl_view *view)
{
    return nl_write_heading(file, view) && nl_write_positions(file, view) &&
           nl_write_above_threshold(file, view, write_tree_and_loops) &&
           (view->is_partial || (nl_write_metrics(file, view) && nl_write_top_findings(file, view))) &&
           nl_write_warnings(file, view);
}

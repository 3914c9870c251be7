/* A comparison for a terminal: the paths whose self time changed most, and those that came or went. */
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "profile/path.h"
#include "profile/query.h"
#include "transform/prune.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/view/order.h"
#include "viewers/words/caveats.h"
#include "viewers/words/run.h"
#include "viewers/words/units.h"

/* The path comes last and whole, since the ends of deep paths often look alike. */
enum { START, CHANGE, PERCENT, OLD_SELF, NEW_SELF, OLD_TIME, NEW_TIME, CALLS, PATH, COLUMNS };

static const nl_column columns[COLUMNS] = {{.title = ""},
                                           {.title = "change"},
                                           {.title = ""},
                                           {.title = "old self"},
                                           {.title = "new self"},
                                           {.title = "old time", .spare = 2},
                                           {.title = "new time", .spare = 1},
                                           {.title = "calls", .spare = 3},
                                           {.title = "path", .spare = 0, .is_words = true, .overhangs = true}};

static double self_ns(const nl_profile *profile, uint32_t index)
{
    return (double)nl_node_thread_self(profile, index) / profile->about.rank_count;
}

static void add_change(nl_string *text, double change, void (*add_figure)(nl_string *, double))
{
    nl_string_add(text, change > 0 ? "+" : "");
    add_figure(text, change);
}

static void add_calls(nl_grid *grid, const nl_view *view, uint32_t index)
{
    const nl_node *old = &view->baseline->nodes.items[index], *new = &view->profile->nodes.items[index];
    double before = nl_node_mean(view->baseline, old, NL_CALLS), after = nl_node_mean(view->profile, new, NL_CALLS);
    if (before == after || isnan(before + after))
        return;
    nl_string *text = nl_grid_cell_at(grid, CALLS, NL_PLAIN);
    nl_add_calls(text, before, old->unknown & NL_UNKNOWN_EXACT_CALLS);
    nl_string_add(text, " to ");
    nl_add_calls(text, after, new->unknown &NL_UNKNOWN_EXACT_CALLS);
}

static void add_row(nl_grid *grid, const nl_view *view, uint32_t index)
{
    const nl_profile *runs[] = {view->baseline, view->profile};
    bool has[] = {runs[0]->nodes.items[index].rank_count, runs[1]->nodes.items[index].rank_count};
    double before = self_ns(runs[0], index), change = self_ns(runs[1], index) - before;
    nl_ink ink = change > 0 ? NL_RED : change < 0 ? NL_BLUE : NL_PLAIN;
    nl_grid_cell_at(grid, START, NL_PLAIN);
    add_change(nl_grid_cell_at(grid, CHANGE, ink), change, nl_add_duration);
    if (!has[0] || !has[1])
        nl_string_add(nl_grid_cell_at(grid, PERCENT, ink), has[0] ? "gone" : "new");
    else if (before > 0)
        add_change(nl_grid_cell_at(grid, PERCENT, ink), change / before, nl_add_percent);
    for (int run = 0; run < 2; run++)
        if (has[run])
            nl_add_duration(nl_grid_cell_at(grid, OLD_SELF + run, NL_PLAIN), self_ns(runs[run], index));
    for (int run = 0; run < 2; run++)
        if (has[run])
            nl_add_duration(nl_grid_cell_at(grid, OLD_TIME + run, NL_PLAIN),
                            nl_node_mean(runs[run], &runs[run]->nodes.items[index], NL_THREAD_TIME));
    add_calls(grid, view, index);
    nl_path_describe_within(nl_grid_cell_at(grid, PATH, NL_PLAIN), view->profile, index, SIZE_MAX);
}

static bool write_runs(FILE *file, const nl_view *view)
{
    const nl_profile *runs[] = {view->baseline, view->profile};
    nl_string lines = {0};
    for (int run = 0; run < 2; run++) {
        nl_string_add(&lines, run ? "\nnew: " : "old: ");
        nl_text_show(&lines, view->run_names[run], 200);
        nl_string_add(&lines, " (");
        nl_add_run(&lines, runs[run]);
        nl_string_add_char(&lines, ')');
    }
    double before = nl_profile_run_ns(runs[0]), change = nl_profile_run_ns(runs[1]) - before;
    nl_string_add(&lines, change == 0 ? "\nThe run takes the same time" : "\nThe run takes ");
    if (change != 0) {
        nl_add_duration(&lines, fabs(change));
        nl_string_add(&lines, change > 0 ? " more" : " less");
    }
    if (change != 0 && before > 0) {
        nl_string_add(&lines, " (");
        add_change(&lines, change / before, nl_add_percent);
        nl_string_add_char(&lines, ')');
    }
    nl_string_add(&lines, ".\n");
    nl_add_caveats(&lines, runs[0], runs[1]);
    nl_string_add_char(&lines, '\n');
    return nl_prose_write(&lines, "     ", file, view);
}

bool nl_write_diff_text(FILE *file, const nl_view *view)
{
    const nl_profile *old = view->baseline, *new = view->profile;
    nl_weighted *rows = nl_zeroed(new->nodes.count, sizeof *rows);
    if (!rows)
        return false;
    double threshold_ns = nl_threshold_ns(new, new->about.threshold);
    uint32_t count = 0, hidden = 0;
    for (uint32_t i = 0; i < new->nodes.count; i++) {
        double change = fabs(self_ns(new, i) - self_ns(old, i));
        bool is_in_both = old->nodes.items[i].rank_count && new->nodes.items[i].rank_count;
        double at_stake = is_in_both ? change
                                     : nl_node_mean(old, &old->nodes.items[i], NL_THREAD_TIME) +
                                           nl_node_mean(new, &new->nodes.items[i], NL_THREAD_TIME);
        if (is_in_both && change == 0)
            continue;
        if (at_stake >= threshold_ns)
            rows[count++] = (nl_weighted){.weight = change, .index = i};
        else
            hidden++;
    }
    nl_sort_weighted(rows, count);
    nl_grid grid = {.columns = columns, .column_count = COLUMNS};
    for (uint32_t i = 0; i < count; i++)
        add_row(&grid, view, rows[i].index);
    free(rows);
    nl_string key = {0};
    nl_string_add(&key,
                  count || hidden ? "Times are means over ranks, summed over threads." : "No path's time changed.");
    if (hidden)
        nl_string_format(&key, " Changes below the threshold of %g%%: %u.", new->about.threshold, hidden);
    bool done = write_runs(file, view);
    done &= nl_grid_write(&grid, file, view);
    return nl_prose_write(&key, "", file, view) && done;
}

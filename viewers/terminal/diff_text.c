/* A comparison for a terminal: the paths whose self time changed most, and those that came or went. */
#include <math.h>
#include <stdlib.h>

#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/activities.h"
#include "viewers/wording/caveats.h"
#include "viewers/wording/comparison.h"
#include "viewers/wording/units.h"
#include "viewers/wording/work.h"

/* The path comes last, since the ends of deep paths often look alike. */
enum { START, CHANGE, GROWTH, OLD_SELF, NEW_SELF, RANGE, OLD_WHOLE, NEW_WHOLE, CALLS, PATH, COLUMNS };

static void add_calls(nl_grid *grid, const nl_comparison *comparison, uint32_t node)
{
    double change = nl_change(comparison, node, NL_OF_CALLS);
    if (change == 0 || isnan(change))
        return;
    nl_string *text = nl_grid_cell_at(grid, CALLS, NL_PLAIN);
    for (int side = 0; side < NL_SIDES; side++) {
        const nl_group_path *path = nl_side(comparison, side, node);
        nl_string_add(text, side == NL_NEW ? " to " : "");
        nl_add_calls(text, path->of[NL_OF_CALLS].median, path->has_estimated_calls);
    }
}

static void add_sides(nl_grid *grid, uint32_t column, const nl_comparison *comparison, uint32_t node, nl_figure figure)
{
    for (int side = 0; side < NL_SIDES; side++)
        nl_add_side_figure(nl_grid_cell_at(grid, column + side, NL_PLAIN), comparison, side, node, figure);
}

static void add_row(nl_grid *grid, const nl_view *view, uint32_t node)
{
    const nl_comparison *comparison = view->comparison;
    double change = nl_change(comparison, node, comparison->self);
    nl_repeated old = nl_side(comparison, NL_OLD, node)->of[comparison->self];
    bool is_within_range = old.median + change >= old.least && old.median + change <= old.most;
    nl_ink ink = is_within_range || isnan(change) ? NL_PLAIN : change > 0 ? NL_RED : NL_BLUE;
    nl_grid_cell_at(grid, START, NL_PLAIN);
    nl_add_change(nl_grid_cell_at(grid, CHANGE, ink), comparison, node, comparison->self);
    nl_add_growth(nl_grid_cell_at(grid, GROWTH, ink), comparison, node, comparison->self);
    add_sides(grid, OLD_SELF, comparison, node, comparison->self);
    if (old.most > old.least)
        nl_add_figure(nl_grid_cell_at(grid, RANGE, NL_PLAIN), comparison, comparison->self, old.most - old.least);
    add_sides(grid, OLD_WHOLE, comparison, node, comparison->whole);
    add_calls(grid, comparison, node);
    nl_string_add(nl_grid_path(grid, PATH, node), nl_task_prefix(comparison->study, node));
}

static bool write_runs(FILE *file, const nl_view *view)
{
    nl_string lines = {0};
    for (int side = 0; side < NL_SIDES; side++) {
        nl_string_add(&lines, side == NL_OLD ? "old: " : "new: ");
        nl_add_side_name(&lines, view->comparison, side);
        nl_string_add(&lines, " (");
        nl_add_side_summary(&lines, view->comparison, side);
        nl_string_add(&lines, ")\n");
    }
    nl_add_outcome(&lines, view->comparison);
    nl_string_add_char(&lines, '\n');
    const nl_group *sides = view->comparison->study->groups.items;
    nl_add_split_change(&lines, &sides[NL_OLD].split, &sides[NL_NEW].split);
    nl_add_caveats(&lines, view, view->comparison->study, NL_BESIDE_COMMAND);
    nl_string_add_char(&lines, '\n');
    return nl_prose_write(&lines, "     ", file, view);
}

bool nl_write_diff_text(FILE *file, const nl_view *view)
{
    bool is_of_time = view->comparison->whole == NL_OF_TIME;
    const nl_column columns[COLUMNS] = {{.title = ""},
                                        {.title = "change"},
                                        {.title = ""},
                                        {.title = "old self"},
                                        {.title = "new self"},
                                        {.title = "old range", .spare = 1},
                                        {.title = is_of_time ? "old time" : "old total", .spare = 3},
                                        {.title = is_of_time ? "new time" : "new total", .spare = 2},
                                        {.title = "calls", .spare = 4},
                                        {.title = "path", .is_words = true, .overhangs = true}};
    nl_changes changes = nl_changes_of(view);
    if (!changes.rows)
        return false;
    nl_grid grid = {.columns = columns, .column_count = COLUMNS, .fits_screen = view->most_rows > 0};
    for (uint32_t i = 0; i < changes.count; i++)
        add_row(&grid, view, changes.rows[i].index);
    free(changes.rows);
    nl_string key = {0};
    nl_add_changes_key(&key, view->comparison, &changes);
    bool done = write_runs(file, view);
    done &= nl_grid_write(&grid, file, view);
    return nl_prose_write(&key, "", file, view) && done;
}

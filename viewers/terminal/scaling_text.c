/* A scaling study for a terminal: the findings, a row for each size, and the paths that lose most. */
#include <math.h>

#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/activities.h"
#include "viewers/wording/caveats.h"
#include "viewers/wording/scaling.h"
#include "viewers/wording/units.h"
#include "viewers/wording/work.h"

static bool write_findings(FILE *file, const nl_view *view)
{
    const nl_scaling *scaling = view->scaling;
    nl_string lines = {0};
    nl_add_scaling_title(&lines, scaling);
    nl_string_add_char(&lines, '\n');
    nl_add_caveats(&lines, view, scaling->study, NL_BESIDE_COMMAND);
    nl_string_add_char(&lines, '\n');
    for (uint32_t i = 0; i < nl_scaling_finding_count(scaling); i++) {
        nl_add_scaling_finding(&lines, NULL, scaling, i);
        nl_string_add_char(&lines, '\n');
    }
    nl_string_add_char(&lines, '\n');
    return nl_prose_write(&lines, "  ", file, view);
}

static void add_percent(nl_grid *grid, uint32_t column, double fraction)
{
    if (!isnan(fraction))
        nl_add_percent(nl_grid_cell_at(grid, column, NL_PLAIN), fraction);
}

static void add_cost(nl_string *cell, const nl_scaling *scaling, double cost)
{
    nl_add_amount(cell, cost, nl_unit_of_cost(scaling));
}

static const char *cost_title(const nl_view *view)
{
    return view->scaling->study->metric ? "amount" : "time";
}

static const char *gain_title(const nl_view *view)
{
    return view->scaling->study->metric ? "shrinks by" : "speed-up";
}

static void add_progress(nl_grid *grid, uint32_t column, nl_progress progress)
{
    if (!isnan(progress.speedup))
        nl_add_count(nl_grid_cell_at(grid, column, NL_PLAIN), progress.speedup);
    add_percent(grid, column + 1, progress.efficiency);
}

static bool write_sizes(FILE *file, const nl_view *view)
{
    enum { SIZE, RUNS, TIME, RANGE, SPEEDUP, EFFICIENCY, WORK, BALANCE, COMMUNICATION, SERIALISATION, TRANSFER, ALL };
    const nl_column columns[ALL] = {{.title = "size"},
                                    {.title = "runs"},
                                    {.title = cost_title(view)},
                                    {.title = "range", .spare = 1},
                                    {.title = gain_title(view)},
                                    {.title = "efficiency"},
                                    {.title = "work", .spare = 2},
                                    {.title = "balance", .spare = 2},
                                    {.title = "communication", .spare = 2},
                                    {.title = "serialisation", .spare = 3},
                                    {.title = "transfer", .spare = 2}};
    const nl_scaling *scaling = view->scaling;
    nl_grid grid = {.columns = columns, .column_count = ALL};
    NL_EACH (const nl_scale, scale, scaling->scales.items, scaling->scales.count) {
        nl_repeated time = nl_cost_at(scale, 0);
        nl_add_scale(nl_grid_cell_at(&grid, SIZE, NL_PLAIN), scaling, scale);
        nl_add_count(nl_grid_cell_at(&grid, RUNS, NL_PLAIN), scale->group->runs.count);
        add_cost(nl_grid_cell_at(&grid, TIME, NL_PLAIN), scaling, time.median);
        if (scale->group->runs.count > 1)
            add_cost(nl_grid_cell_at(&grid, RANGE, NL_PLAIN), scaling, time.most - time.least);
        add_progress(&grid, SPEEDUP, nl_progress_of(scaling, scale, 0));
        add_percent(&grid, WORK, scale->work_efficiency);
        add_percent(&grid, BALANCE, scale->efficiency.load_balance);
        add_percent(&grid, COMMUNICATION, isnan(scale->efficiency.transfer) ? scale->efficiency.communication : NAN);
        add_percent(&grid, SERIALISATION, scale->efficiency.serialisation);
        add_percent(&grid, TRANSFER, scale->efficiency.transfer);
    }
    return nl_grid_write(&grid, file, view);
}

static bool write_activities(FILE *file, const nl_view *view)
{
    const nl_scaling *scaling = view->scaling;
    nl_column columns[1 + NL_ACTIVITIES] = {{.title = "a mean over ranks"}};
    bool is_shown[NL_ACTIVITIES] = {0}, says_anything = false;
    NL_EACH (const nl_scale, scale, scaling->scales.items, scaling->scales.count) {
        says_anything |= nl_split_says_anything(&scale->group->split);
        for (int activity = 0; activity < NL_ACTIVITIES; activity++) {
            columns[1 + activity].title = nl_activity_labels[activity];
            is_shown[activity] |= scale->group->split.ns[activity] > 0;
        }
    }
    if (!says_anything || scaling->study->metric)
        return true;
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    NL_EACH (const nl_scale, scale, scaling->scales.items, scaling->scales.count) {
        nl_add_scale(nl_grid_cell_at(&grid, 0, NL_PLAIN), scaling, scale);
        for (int activity = 0; activity < NL_ACTIVITIES; activity++)
            if (is_shown[activity])
                nl_add_duration(nl_grid_cell_at(&grid, 1 + activity, NL_PLAIN),
                                round(scale->group->split.ns[activity]));
    }
    fputc('\n', file);
    return nl_grid_write(&grid, file, view);
}

static bool write_culprits(FILE *file, const nl_view *view)
{
    enum { START, LOST, FIRST_CAUSE, TIME = FIRST_CAUSE + NL_CAUSES, SPEEDUP, EFFICIENCY, PATH, ALL };
    const nl_column columns[ALL] = {{.title = ""},
                                    {.title = "lost"},
                                    {.title = "more work"},
                                    {.title = "waiting"},
                                    {.title = "transfer"},
                                    {.title = cost_title(view), .spare = 3},
                                    {.title = gain_title(view), .spare = 1},
                                    {.title = "efficiency", .spare = 2},
                                    {.title = "path", .is_words = true, .overhangs = true}};
    const nl_scaling *scaling = view->scaling;
    nl_grid grid = {.columns = columns, .column_count = ALL, .fits_screen = true};
    NL_EACH (const nl_culprit, culprit, nl_largest(scaling)->culprits.items, nl_largest(scaling)->culprits.count) {
        nl_grid_cell_at(&grid, START, NL_PLAIN);
        add_cost(nl_grid_cell_at(&grid, LOST, NL_BOLD), scaling, round(nl_attribution_ns(&culprit->loss)));
        for (int cause = 0; scaling->is_split && cause < NL_CAUSES; cause++)
            nl_add_duration(nl_grid_cell_at(&grid, FIRST_CAUSE + cause, NL_PLAIN), round(culprit->loss.ns[cause]));
        if (!culprit->is_rest) {
            add_cost(nl_grid_cell_at(&grid, TIME, NL_PLAIN), scaling,
                     nl_cost_at(nl_largest(scaling), culprit->node).median);
            add_progress(&grid, SPEEDUP, nl_progress_of(scaling, nl_largest(scaling), culprit->node));
        }
        nl_string_add(nl_grid_path(&grid, PATH, culprit->node),
                      culprit->is_rest ? "the rest of " : nl_task_prefix(scaling->study, culprit->node));
    }
    nl_string title = {0};
    nl_string_add(&title, scaling->study->metric ? "\nWhere there is too much on " : "\nWhere the time is lost on ");
    nl_add_scale(&title, scaling, nl_largest(scaling));
    bool done = nl_prose_write(&title, "", file, view);
    done &= nl_grid_write(&grid, file, view);
    return nl_note_write(nl_losses_key(scaling), file, view) && done;
}

bool nl_write_scaling_text(FILE *file, const nl_view *view)
{
    return write_findings(file, view) && write_sizes(file, view) && write_activities(file, view) &&
           (!nl_largest(view->scaling)->culprits.count || write_culprits(file, view));
}

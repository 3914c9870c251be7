/* The flat table, and the callers and callees of one name. */
#include <stdlib.h>
#include <string.h>

#include "analysis/by_name.h"
#include "base/text.h"
#include "profile/filter.h"
#include "profile/path.h"
#include "profile/query.h"
#include "transform/prune.h"
#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/units.h"

enum { NAME, SELF, SELF_SHARE, BAR, TIME, SHARE, CALLS, PER_CALL, AMOUNT, PATHS, COLUMNS };

typedef struct {
    const nl_view *view;
    nl_by_name tables;
    nl_weighted *rows; /* room for any list of names or edges */
    nl_column columns[COLUMNS];
    nl_string metric_title;
    nl_grid grid;
} listing;

/* `wanted` is the nodes to sum, or NULL for all. */
static bool start(listing *list, const nl_view *view, const bool *wanted)
{
    *list = (listing){.view = view,
                      .columns = {{.title = "name"},
                                  {.title = "self"},
                                  {.title = "share"},
                                  {.title = "", .spare = 9, .is_words = true},
                                  {.title = "time"},
                                  {.title = "share", .spare = 2},
                                  {.title = "calls"},
                                  {.title = "per call", .spare = 3},
                                  {.title = ""},
                                  {.title = "paths", .spare = 4}}};
    nl_text_show(&list->metric_title, view->metric ? view->metric : "", 24);
    list->columns[AMOUNT].title = nl_string_text(&list->metric_title);
    list->grid = (nl_grid){.columns = list->columns, .column_count = COLUMNS};
    return nl_by_name_make_among(&list->tables, view->profile, nl_view_metric(view), wanted) &&
           (list->rows = nl_zeroed((size_t)view->profile->names.count + list->tables.edges.count, sizeof *list->rows));
}

static bool finish(listing *list, FILE *file, const char *key)
{
    const nl_profile *profile = list->view->profile;
    nl_string prose = {0};
    nl_string_format(&prose, "%s%s%s", profile->about.rank_count > 1 ? "Means over ranks. " : "",
                     nl_profile_has_threads(profile) ? "Times are summed over threads, so a share may pass 100%. " : "",
                     key);
    fputc('\n', file);
    bool done = nl_grid_write(&list->grid, file, list->view);
    done &= nl_prose_write(&prose, "", file, list->view);
    nl_by_name_free(&list->tables);
    free(list->rows);
    free(list->metric_title.items);
    return done;
}

static void add_row(listing *list, uint32_t depth, uint32_t name, const nl_total *total)
{
    const nl_profile *profile = list->view->profile;
    nl_grid *grid = &list->grid;
    double self_share = nl_profile_share(profile, total->self_ns);
    nl_grid_name(grid, depth, profile->names.items[name].kind, nl_text_of(profile, profile->names.items[name].text));
    nl_add_duration(nl_grid_cell_at(grid, SELF, NL_PLAIN), total->self_ns);
    nl_add_percent(nl_grid_cell_at(grid, SELF_SHARE, NL_PLAIN), self_share);
    if (list->view->is_decorated)
        nl_add_bar(nl_grid_cell_at(grid, BAR, NL_BLUE), self_share);
    nl_add_duration(nl_grid_cell_at(grid, TIME, NL_PLAIN), total->time_ns);
    nl_add_percent(nl_grid_cell_at(grid, SHARE, NL_PLAIN), nl_profile_share(profile, total->time_ns));
    nl_add_calls(nl_grid_cell_at(grid, CALLS, NL_PLAIN), total->calls, total->calls_are_estimates);
    if (total->calls > 0)
        nl_add_duration(nl_grid_cell_at(grid, PER_CALL, NL_PLAIN), total->in_calls_ns / total->calls);
    uint32_t metric = nl_view_metric(list->view);
    if (metric != NL_NONE)
        nl_add_amount(nl_grid_cell_at(grid, AMOUNT, NL_PLAIN), total->amount,
                      nl_text_of(profile, profile->metrics.items[metric].unit));
    nl_string_add_integer(nl_grid_cell_at(grid, PATHS, NL_DIM), total->paths);
}

static nl_weighted weigh(const listing *list, const nl_total *total, nl_sort_key key, uint32_t name, uint32_t index)
{
    const nl_profile *profile = list->view->profile;
    if (key == NL_BY_NAME)
        return (nl_weighted){.name = nl_text_of(profile, profile->names.items[name].text), .index = index};
    double weight = key == NL_BY_SELF     ? total->self_ns
                    : key == NL_BY_CALLS  ? total->calls
                    : key == NL_BY_METRIC ? total->amount
                                          : total->time_ns;
    return (nl_weighted){.weight = weight, .index = index};
}

bool nl_write_flat(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_selection least = nl_view_threshold(view);
    listing list;
    bool *matches = nl_path_matches(profile, view->filter ? view->filter : "");
    bool done = start(&list, view, matches) && matches;
    free(matches);
    uint32_t count = 0, hidden = 0;
    for (uint32_t name = 0; done && name < profile->names.count; name++) {
        const nl_total *total = &list.tables.names[name];
        if (!total->paths)
            continue;
        if (nl_total_is_shown(total, least.threshold_ns) ||
            (least.least_amount > 0 && total->amount >= least.least_amount))
            list.rows[count++] = weigh(&list, total, view->sort ? view->sort : NL_BY_SELF, name, name);
        else
            hidden++;
    }
    nl_sort_weighted(list.rows, count);
    for (uint32_t i = 0; i < count; i++)
        add_row(&list, 0, list.rows[i].index, &list.tables.names[list.rows[i].index]);
    char key[160];
    int length = snprintf(key, sizeof key, "%sRecursion counts once in time.",
                          view->filter ? "Only the matching paths are summed. " : "");
    if (hidden)
        snprintf(key + length, sizeof key - (size_t)length, " Names below the threshold of %g%%: %u.",
                 profile->about.threshold, hidden);
    return finish(&list, file, key) && done;
}

static void add_edges(listing *list, uint32_t name, bool are_callers)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->tables.edges.count; i++) {
        const nl_edge *edge = &list->tables.edges.items[i];
        if ((are_callers ? edge->callee : edge->caller) == name)
            list->rows[count++] =
                weigh(list, &edge->total, list->view->sort, are_callers ? edge->caller : edge->callee, i);
    }
    nl_sort_weighted(list->rows, count);
    if (count)
        nl_string_add(nl_grid_cell_at(&list->grid, NAME, NL_DIM), are_callers ? "  is called by" : "  calls");
    NL_EACH (const nl_weighted, row, list->rows, count) {
        const nl_edge *edge = &list->tables.edges.items[row->index];
        add_row(list, 2, are_callers ? edge->caller : edge->callee, &edge->total);
    }
}

bool nl_write_callers(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    listing list;
    bool done = start(&list, view, NULL);
    for (uint32_t name = 0; done && name < profile->names.count; name++) { /* an event and a stage may share it */
        if (!list.tables.names[name].paths || !nl_name_is_typed_as(profile, name, view->callee))
            continue;
        add_row(&list, 0, name, &list.tables.names[name]);
        add_edges(&list, name, true);
        add_edges(&list, name, false);
    }
    return finish(&list, file, "A row under a name gives the calls on that edge, and the time in them.") && done;
}

/* The tree of metrics: for each one that holds something, its total, its rate, and the path with the most of it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/path.h"
#include "tables/amounts.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/units.h"

enum { METRIC, LABEL, TOTAL, RATE, MAX, MAX_RANK, WHERE, COLUMNS };

static const nl_column columns[COLUMNS] = {
    [METRIC] = {.title = "metric"},
    [LABEL] = {.title = "", .spare = 4, .is_words = true},
    [TOTAL] = {.title = "total"},
    [RATE] = {.title = "rate"},
    [MAX] = {.title = "most", .spare = 3},
    [MAX_RANK] = {.title = "on rank", .spare = 3},
    [WHERE] = {.title = "most of it in", .spare = 1, .is_words = true},
};

/* A counter's largest self amount. For a gauge, the deepest path that reaches the maximum. */
static void add_where(nl_string *text, const nl_profile *profile, uint32_t metric)
{
    double total = nl_node_metric(profile, profile->nodes.items, metric), most = 0;
    bool is_gauge = profile->metrics.items[metric].is_gauge;
    uint32_t where = 0;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        double weight = !is_gauge ? fabs(nl_node_metric_self(profile, i, metric))
                                  : node->depth * (nl_node_metric(profile, node, metric) == total);
        if (weight > most) {
            most = weight;
            where = i;
        }
    }
    nl_path_describe_within(text, profile, where, 36);
}

/* Adds rows for the groups that `path` does not share with `previous`, and starts the metric's own. */
static void add_name(nl_grid *grid, const char *path, const char *previous)
{
    uint32_t depth = 0;
    for (const char *part = path;; depth++) {
        size_t length = strcspn(part, "/"), prefix = (size_t)(part - path) + length;
        bool is_last = !part[length];
        if (is_last || strncmp(path, previous, prefix) != 0 || (previous[prefix] && previous[prefix] != '/')) {
            char *name = strndup(part, length);
            grid->text.failed |= !name;
            nl_grid_label(grid, depth, name ? name : "");
            free(name);
        }
        if (is_last)
            return;
        part += length + 1;
    }
}

static void add_figures(nl_grid *grid, const nl_profile *profile, uint32_t index)
{
    const nl_metric *metric = &profile->metrics.items[index];
    const nl_node *root = profile->nodes.items;
    const char *unit = nl_text_of(profile, metric->unit);
    nl_text_show(nl_grid_cell_at(grid, LABEL, NL_DIM), nl_text_of(profile, metric->label), 24);
    nl_add_amount(nl_grid_cell_at(grid, TOTAL, NL_PLAIN), nl_node_metric(profile, root, index), unit);
    if (metric->is_gauge)
        nl_string_add(nl_grid_cell_at(grid, RATE, NL_DIM), "(peak)");
    else if (metric->has_rate)
        nl_add_rate(nl_grid_cell_at(grid, RATE, NL_PLAIN), nl_node_rate(profile, root, index), unit);
    nl_spread spread = nl_node_metric_spread(profile, root, index);
    if (profile->about.rank_count > 1 && spread.max_rank >= 0) {
        nl_add_amount(nl_grid_cell_at(grid, MAX, NL_PLAIN), spread.max, unit);
        nl_string_add_integer(nl_grid_cell_at(grid, MAX_RANK, NL_PLAIN), (uint32_t)spread.max_rank);
    }
    add_where(nl_grid_cell_at(grid, WHERE, NL_PLAIN), profile, index);
}

bool nl_write_metrics(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_grid grid = {.columns = columns, .column_count = COLUMNS};
    const char *previous = "";
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        if (!nl_profile_holds_metric(profile, i))
            continue;
        const char *path = nl_text_of(profile, profile->metrics.items[i].path);
        add_name(&grid, path, previous);
        add_figures(&grid, profile, i);
        previous = path;
    }
    if (grid.cells.count)
        fputc('\n', file);
    return nl_grid_write(&grid, file, view);
}

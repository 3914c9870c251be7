/* The time of a step over the run, for each path that has steps. */
#include <math.h>
#include <stdlib.h>

#include "analysis/step_causes.h"
#include "profile/path.h"
#include "profile/short_name.h"
#include "tables/steps.h"
#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/units.h"
#include "viewers/wording/warnings.h"

enum { MOST_ROWS = 20, MOST_CHILDREN = 4, MOST_SPIKES = 20, TITLE_WIDTH = 18 };
enum { STEPS, MEAN, BAR, LONGEST, AT_STEP, ON_RANK, FIRST_CHILD, COLUMNS = FIRST_CHILD + MOST_CHILDREN };

typedef struct {
    nl_step_series series;
    double spike_ns[NL_MOST_STEP_BINS];
    const nl_step_child *children[MOST_CHILDREN];
    uint32_t child_count, bins_per_row;
} table;

static nl_span row_from(const table *shown, uint32_t first)
{
    return (nl_span){.first = first, .count = NL_MIN(shown->bins_per_row, shown->series.bin_count - first)};
}

static bool choose_children(table *shown)
{
    const nl_step_series *series = &shown->series;
    const nl_step_child *all = series->profile->step_children.items;
    nl_span children = series->steps->children;
    nl_weighted *order = nl_zeroed(children.count, sizeof *order);
    if (!order)
        return false;
    for (uint32_t i = 0, at = children.first; i < children.count; i++, at++)
        order[i] = (nl_weighted){.weight = nl_step_mean_ns(series, &all[at], (nl_span){.count = series->bin_count}),
                                 .index = at};
    nl_sort_weighted(order, children.count);
    for (; shown->child_count < NL_MIN(children.count, MOST_CHILDREN); shown->child_count++)
        shown->children[shown->child_count] = &all[order[shown->child_count].index];
    free(order);
    return true;
}

static void add_row(nl_grid *grid, const table *shown, nl_span bins, double full_bar_ns)
{
    const nl_step_series *series = &shown->series;
    unsigned long long first = nl_first_step(series, bins.first),
                       last = nl_first_step(series, bins.first + bins.count) - 1;
    nl_string *label = nl_grid_cell_at(grid, STEPS, NL_PLAIN);
    nl_string_add_integer(label, first);
    if (last > first)
        nl_string_format(label, "-%llu", last);
    double mean_ns = nl_step_mean_ns(series, NULL, bins);
    nl_add_duration(nl_grid_cell_at(grid, MEAN, NL_PLAIN), mean_ns);
    if (full_bar_ns > 0)
        nl_add_bar(nl_grid_cell_at(grid, BAR, NL_BLUE), mean_ns / full_bar_ns);
    const nl_step_bin *longest = &series->bins[bins.first];
    NL_EACH (const nl_step_bin, bin, &series->bins[bins.first], bins.count)
        longest = bin->max_ns > longest->max_ns ? bin : longest;
    nl_ink ink = shown->spike_ns[longest - series->bins] > 0 ? NL_RED : NL_PLAIN;
    nl_add_duration(nl_grid_cell_at(grid, LONGEST, ink), (double)longest->max_ns);
    nl_string_add_integer(nl_grid_cell_at(grid, AT_STEP, ink), longest->max_step);
    nl_string_add_integer(nl_grid_cell_at(grid, ON_RANK, ink), (uint32_t)longest->max_rank);
    for (uint32_t i = 0; i < shown->child_count; i++)
        nl_add_duration(nl_grid_cell_at(grid, FIRST_CHILD + i, NL_PLAIN),
                        nl_step_mean_ns(series, shown->children[i], bins));
}

static bool write_table(FILE *file, const nl_view *view, const table *shown)
{
    const nl_profile *profile = view->profile;
    nl_column columns[COLUMNS] = {[STEPS] = {.title = "steps"},
                                  [MEAN] = {.title = "mean"},
                                  [BAR] = {.title = "", .spare = 9, .is_words = true},
                                  [LONGEST] = {.title = "longest"},
                                  [AT_STEP] = {.title = "at step"},
                                  [ON_RANK] = {.title = "on rank", .spare = 2}};
    nl_string titles[MOST_CHILDREN] = {0};
    for (uint32_t i = 0; i < shown->child_count; i++) {
        nl_name_show(&titles[i], profile, nl_text_of(profile, profile->names.items[shown->children[i]->name].text),
                     TITLE_WIDTH);
        columns[FIRST_CHILD + i] = (nl_column){.title = nl_string_text(&titles[i]), .spare = 1 + 2 * (int)i};
    }
    nl_grid grid = {.columns = columns, .column_count = FIRST_CHILD + shown->child_count};
    double full_bar_ns = 0;
    for (uint32_t first = 0; view->is_decorated && first < shown->series.bin_count; first += shown->bins_per_row)
        full_bar_ns = fmax(full_bar_ns, nl_step_mean_ns(&shown->series, NULL, row_from(shown, first)));
    for (uint32_t first = 0; first < shown->series.bin_count; first += shown->bins_per_row)
        add_row(&grid, shown, row_from(shown, first), full_bar_ns);
    bool done = nl_grid_write(&grid, file, view);
    NL_EACH (nl_string, title, titles, shown->child_count) {
        done &= !title->failed;
        free(title->items);
    }
    return done;
}

typedef struct {
    uint64_t step;
    nl_step_cause cause;
} spike;

static bool have_one_cause(const spike *a, const spike *b)
{
    return a->cause.node == b->cause.node && a->cause.rank == b->cause.rank;
}

/* A line for the cause of one spike, unless it has none or an earlier one has the same. */
static void add_cause(nl_string *lines, const nl_profile *profile, const spike *spikes, uint32_t count,
                      const spike *own)
{
    const spike *first = spikes;
    while (!have_one_cause(first, own))
        first++;
    if (first != own || (own->cause.node == NL_NONE && own->cause.rank < 0))
        return;
    NL_EACH (const spike, other, spikes, count)
        if (have_one_cause(other, own))
            nl_string_format(lines, "%s%llu", other == own ? "\nIn " : ", ", (unsigned long long)other->step);
    if (own->cause.rank >= 0)
        nl_string_format(lines, " the others wait for rank %d", own->cause.rank);
    else
        nl_string_add(lines, " the time goes");
    if (own->cause.node != NL_NONE) {
        nl_string_add(lines, own->cause.rank >= 0 ? " in " : " to ");
        nl_path_describe(lines, profile, own->cause.node);
    }
    nl_string_add_char(lines, '.');
}

static bool write_spikes(FILE *file, const nl_view *view, const table *shown, uint32_t index)
{
    nl_step_map map;
    nl_step_map_make(&map, view->profile, index);
    nl_own_code code = nl_view_own_code(view);
    spike spikes[MOST_SPIKES];
    nl_string lines = {0};
    uint32_t count = 0;
    for (uint32_t bin = 0; bin < shown->series.bin_count; bin++) {
        if (shown->spike_ns[bin] == 0 || count++ >= MOST_SPIKES)
            continue;
        spikes[count - 1] =
            (spike){.step = shown->series.bins[bin].max_step, .cause = nl_cause_of_bin(&map, &code, bin)};
        lines.failed |= spikes[count - 1].cause.failed;
        nl_string_add(&lines, count == 1 ? "Spikes, of more than 3 times the steps around them: " : ", ");
        nl_string_add_integer(&lines, shown->series.bins[bin].max_step);
    }
    if (count > MOST_SPIKES)
        nl_string_format(&lines, " and %u more", count - MOST_SPIKES);
    NL_EACH (const spike, each, spikes, NL_MIN(count, MOST_SPIKES))
        add_cause(&lines, view->profile, spikes, NL_MIN(count, MOST_SPIKES), each);
    lines.failed |= !nl_own_code_free(&code);
    return nl_prose_write(&lines, "  ", file, view);
}

static bool write_path(FILE *file, const nl_view *view, uint32_t index)
{
    table shown = {.series = nl_step_series_of(view->profile, &view->profile->nodes.items[index])};
    shown.bins_per_row = (shown.series.bin_count + MOST_ROWS - 1) / MOST_ROWS;
    nl_find_spike_times(&shown.series, shown.spike_ns);
    nl_string heading = {0};
    nl_string_add(&heading, "\nThe steps of ");
    nl_path_describe(&heading, view->profile, index);
    return nl_prose_write(&heading, "  ", file, view) && choose_children(&shown) && write_table(file, view, &shown) &&
           write_spikes(file, view, &shown, index);
}

bool nl_write_steps(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    if (!profile->steps.count && nl_step_matched_nothing(profile))
        return nl_note_write("\nIt has no steps, since NESTLOG_STEP matched no event.", file, view);
    if (!profile->steps.count)
        return nl_note_write(
            "\nIt has no steps. nestlog_iteration marks the iterations of a loop as steps, and NESTLOG_STEP=NAME "
            "the calls of an event. They are not kept by rank, nor with NESTLOG_TIMELINE=off.",
            file, view);
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        if (profile->nodes.items[i].steps.count && !write_path(file, view, i))
            return false;
    return nl_note_write("Times are those of one step, and steps count from 0. The longest is of any rank, which may "
                         "only have waited; the rest are means.",
                         file, view);
}

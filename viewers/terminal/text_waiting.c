/* Who kept whom waiting: in which paths, which ranks, and where the others waited. */
#include <stdlib.h>

#include "analysis/waiting.h"
#include "profile/path.h"
#include "profile/query.h"
#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/activities.h"
#include "viewers/wording/units.h"
#include "viewers/wording/work.h"

enum { MOST_ROWS = 10, PATH_WIDTH = 70 };

/* A sum over ranks, as the mean and its share. */
static void add_mean(nl_grid *grid, uint32_t column, const nl_profile *profile, double sum_ns)
{
    double mean_ns = sum_ns / profile->about.rank_count;
    nl_add_duration(nl_grid_cell_at(grid, column, NL_PLAIN), mean_ns);
    nl_add_percent(nl_grid_cell_at(grid, column + 1, NL_PLAIN), nl_profile_share(profile, mean_ns));
}

/* Whether the timeline tells one kind of work from another. */
static bool has_activities(const nl_profile *profile)
{
    NL_EACH (const nl_occupancy, occupancy, profile->occupancies.items, profile->occupancies.count)
        if (occupancy->activity != NL_COMPUTE && !nl_is_waiting(occupancy))
            return true;
    return nl_profile_has_wall_samples(profile);
}

static bool write_totals(FILE *file, const nl_view *view)
{
    static const nl_column columns[] = {{.title = "a mean over ranks"}, {.title = "time"}, {.title = "share"}};
    nl_waiting run = nl_run_waiting(view->profile);
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    nl_grid_label(&grid, 0, "waiting");
    add_mean(&grid, 1, view->profile, run.waiting_ns);
    nl_grid_label(&grid, 1, "while other ranks work");
    add_mean(&grid, 1, view->profile, run.waiting_ns - run.transfer_ns);
    nl_split caused = nl_caused_by_activity(view->profile, (nl_span){.count = view->profile->nodes.count});
    for (int activity = 0; has_activities(view->profile) && activity < NL_ACTIVITIES; activity++) {
        if (caused.ns[activity] > 0) {
            nl_grid_label(&grid, 2, nl_activity_labels[activity]);
            add_mean(&grid, 1, view->profile, caused.ns[activity]);
        }
    }
    nl_grid_label(&grid, 1, "while none does (transfer)");
    add_mean(&grid, 1, view->profile, run.transfer_ns);
    fputc('\n', file);
    return nl_grid_write(&grid, file, view);
}

/* What the ranks were doing while they caused waiting in an owner. */
static const char *label_of_cause(const nl_own_code *code, uint32_t owner)
{
    const nl_profile *profile = code->profile;
    const char *label = nl_work_label(code, owner);
    if (*label)
        return label;
    nl_split caused = {0};
    for (uint32_t i = owner; i <= owner + profile->nodes.items[owner].descendants; i++) {
        nl_split own = nl_caused_by_activity(profile, (nl_span){.first = i, .count = nl_owner_of(code, i) == owner});
        for (int activity = 0; activity < NL_ACTIVITIES; activity++)
            caused.ns[activity] += own.ns[activity];
    }
    return nl_activity_labels[nl_main_activity(&caused)];
}

/* The paths in which ranks wait, or those in which they cause it. */
static bool write_paths(FILE *file, const nl_view *view, const nl_own_code *code, bool are_waits)
{
    const nl_profile *profile = view->profile;
    const nl_column columns[] = {{.title = are_waits ? "waiting in" : "waiting caused in"},
                                 {.title = "time"},
                                 {.title = "share"},
                                 {.title = "transfer"},
                                 {.title = "mostly", .is_words = true}};
    nl_weighted *nodes = nl_zeroed(profile->nodes.count, sizeof *nodes);
    if (!nodes)
        return false;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_waiting own = nl_node_waiting(profile, &profile->nodes.items[i]);
        nodes[i].index = i;
        nodes[are_waits ? i : nl_owner_of(code, i)].weight += are_waits ? own.waiting_ns : own.caused_ns;
    }
    nl_sort_weighted(nodes, profile->nodes.count);
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    for (uint32_t i = 0; i < NL_MIN(profile->nodes.count, MOST_ROWS) && nodes[i].weight > 0; i++) {
        nl_path_describe_within(nl_grid_cell_at(&grid, 0, NL_PLAIN), profile, nodes[i].index, PATH_WIDTH);
        add_mean(&grid, 1, profile, nodes[i].weight);
        if (are_waits)
            nl_add_duration(nl_grid_cell_at(&grid, 3, NL_PLAIN),
                            nl_node_waiting(profile, &profile->nodes.items[nodes[i].index]).transfer_ns /
                                profile->about.rank_count);
        else if (has_activities(profile) || code->nodes)
            nl_string_add(nl_grid_cell_at(&grid, 4, NL_PLAIN), label_of_cause(code, nodes[i].index));
    }
    free(nodes);
    fputs(grid.cells.count ? "\n" : "", file);
    return nl_grid_write(&grid, file, view);
}

static bool write_ranks(FILE *file, const nl_view *view)
{
    static const nl_column columns[] = {
        {.title = "waiting caused by"}, {.title = "time"}, {.title = "share"}, {.title = "its own waiting"}};
    nl_ranks_waiting ranks = nl_waiting_by_rank(view->profile, NULL);
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    NL_EACH (const nl_rank_waiting, each, ranks.items, NL_MIN(ranks.count, MOST_ROWS)) {
        nl_string_format(nl_grid_cell_at(&grid, 0, NL_PLAIN), "rank %d%s", each->rank,
                         each->is_kept ? "" : ", at least");
        add_mean(&grid, 1, view->profile, each->own.caused_ns);
        if (each->is_kept)
            nl_add_duration(nl_grid_cell_at(&grid, 3, NL_PLAIN), each->own.waiting_ns);
    }
    free(ranks.items);
    fputs(grid.cells.count ? "\n" : "", file);
    return nl_grid_write(&grid, file, view) && !ranks.failed;
}

bool nl_write_waiting(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    if (!profile->sample_totals.count)
        return nl_note_write(NL_NO_TIMELINE, file, view);
    if (!nl_profile_knows_waiting(profile))
        return nl_note_write(
            "\nNo MPI calls were recorded, so waiting cannot be told from work; nestlog run records them.", file, view);
    nl_string key = {0};
    nl_string_format(&key,
                     "These are estimates from %u timeline samples. At each, the ranks that work share the blame for "
                     "those that wait. What a path causes leaves out the paths below it%s.",
                     profile->sample_totals.count,
                     nl_profile_has_functions(profile) && !view->all_frames
                         ? ", but for the runtimes that it calls and for the parts of its input or output"
                         : "");
    nl_own_code code = nl_view_own_code(view);
    bool done = write_totals(file, view) && write_paths(file, view, &code, false) && write_ranks(file, view) &&
                write_paths(file, view, &code, true);
    done &= nl_own_code_free(&code);
    return nl_prose_write(&key, "", file, view) && done;
}

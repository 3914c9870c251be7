/* The headlines, the findings, and the table of efficiencies. */
#include <math.h>
#include <stdlib.h>

#include "profile/path.h"
#include "profile/query.h"
#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/activities.h"
#include "viewers/wording/findings.h"
#include "viewers/wording/units.h"

static bool write_sentences(FILE *file, const nl_view *view, uint32_t most, const char *if_none)
{
    nl_findings findings = nl_findings_make(view->profile);
    nl_string lines = {0};
    for (uint32_t i = 0; i < NL_MIN(findings.list.count, most); i++) {
        nl_string_format(&lines, "%s%u. ", i ? "" : "\nFindings\n", i + 1);
        nl_add_finding(&lines, NULL, view->profile, &findings, i);
        nl_string_add_char(&lines, '\n');
    }
    if (!findings.list.count)
        nl_string_add(&lines, if_none);
    bool are_whole = nl_findings_free(&findings);
    return nl_prose_write(&lines, "   ", file, view) && are_whole;
}

static bool write_efficiencies(FILE *file, const nl_view *view)
{
    enum { STAGE, ELAPSED, BALANCE, COMMUNICATION, PARALLEL, SERIALISATION, TRANSFER, COLUMNS };
    static const nl_column columns[COLUMNS] = {
        {.title = "efficiency"}, {.title = "elapsed"},       {.title = "load balance"}, {.title = "communication"},
        {.title = "parallel"},   {.title = "serialisation"}, {.title = "transfer"}};
    const nl_profile *profile = view->profile;
    nl_grid grid = {.columns = columns, .column_count = COLUMNS};
    uint32_t *order = nl_tree_order(view);
    if (!order)
        return false;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[order[i]];
        nl_efficiency efficiency;
        if (!nl_node_efficiency(profile, node, &efficiency))
            continue;
        nl_path_describe(nl_grid_cell_at(&grid, STAGE, i ? NL_PLAIN : NL_BOLD), profile, order[i]);
        nl_add_duration(nl_grid_cell_at(&grid, ELAPSED, NL_PLAIN), nl_node_spread(profile, node, NL_TIME).max);
        nl_add_percent(nl_grid_cell_at(&grid, BALANCE, NL_PLAIN), efficiency.load_balance);
        nl_add_percent(nl_grid_cell_at(&grid, COMMUNICATION, NL_PLAIN), efficiency.communication);
        nl_add_percent(nl_grid_cell_at(&grid, PARALLEL, NL_PLAIN), efficiency.parallel);
        if (isnan(efficiency.transfer))
            continue;
        nl_add_percent(nl_grid_cell_at(&grid, SERIALISATION, NL_PLAIN), efficiency.serialisation);
        nl_add_percent(nl_grid_cell_at(&grid, TRANSFER, NL_PLAIN), efficiency.transfer);
    }
    free(order);
    nl_string note = {0};
    if (grid.cells.count && !nl_profile_knows_mpi(profile))
        nl_string_add(&note, "No MPI calls were recorded, so waiting counts as work here; nestlog run records them.");
    else if (grid.cells.count && nl_efficiencies_mislead(profile))
        nl_string_add(&note, NL_EFFICIENCIES_MISLEAD ".");
    fputs(grid.cells.count ? "\n" : "", file);
    bool done = nl_grid_write(&grid, file, view);
    return nl_prose_write(&note, "", file, view) && done;
}

static void add_efficiencies(nl_string *line, const nl_profile *profile)
{
    nl_efficiency efficiency;
    bool has_ranks = nl_profile_knows_mpi(profile) && nl_node_efficiency(profile, profile->nodes.items, &efficiency);
    double of_threads = nl_thread_efficiency(profile);
    if ((has_ranks || !isnan(of_threads)) && nl_efficiencies_mislead(profile)) {
        nl_string_add(line, NL_EFFICIENCIES_MISLEAD ".");
        return;
    }
    if (has_ranks) {
        nl_string_add(line, "Parallel efficiency ");
        nl_add_percent(line, efficiency.parallel);
        nl_string_add(line, " (load balance ");
        nl_add_percent(line, efficiency.load_balance);
        nl_string_add(line, ", communication ");
        nl_add_percent(line, efficiency.communication);
        nl_string_add_char(line, ')');
    }
    if (!isnan(of_threads)) {
        nl_string_add(line, has_ranks ? ", thread efficiency " : "Thread efficiency ");
        nl_add_percent(line, of_threads);
    }
}

bool nl_write_headlines(FILE *file, const nl_view *view)
{
    nl_string lines = {0};
    nl_add_shares(&lines, view->profile);
    add_efficiencies(&lines, view->profile);
    return nl_prose_write(&lines, "  ", file, view);
}

bool nl_write_findings(FILE *file, const nl_view *view)
{
    return write_sentences(file, view, NL_NONE, "\nThere are no findings.\n") && write_efficiencies(file, view);
}

bool nl_write_top_findings(FILE *file, const nl_view *view)
{
    return write_sentences(file, view, 3, "");
}

/* Self time by library. */
#include <stdlib.h>
#include <string.h>

#include "analysis/hot_code.h"
#include "base/text.h"
#include "profile/query.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/units.h"

enum { LIBRARY, SELF, SHARE, FOLDER, COLUMNS };

static void add_time(nl_grid *grid, const nl_profile *profile, double ns)
{
    nl_add_duration(nl_grid_cell_at(grid, SELF, NL_PLAIN), ns);
    nl_add_percent(nl_grid_cell_at(grid, SHARE, NL_PLAIN), nl_profile_share(profile, ns));
}

static void add_remainder(nl_grid *grid, const nl_profile *profile, const char *name, double ns)
{
    if (ns < 0.5)
        return;
    nl_grid_name(grid, 0, NL_OTHER, name);
    add_time(grid, profile, ns);
}

/* So that the table adds up to the run. `other_ns` has our own cost in it. */
static void add_remainders(nl_grid *grid, const nl_profile *profile, double other_ns)
{
    double mpi_ns = 0, files_ns = 0, events_ns = 0, own_ns = 0;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        nl_meaning meaning = nl_node_meaning(profile, node);
        double ns = (double)nl_node_thread_self(profile, i) / profile->about.rank_count;
        if (nl_is_function(profile, node))
            own_ns += meaning.category == NL_OF_NESTLOG ? ns : 0;
        else if (nl_node_kind(profile, node) == NL_OTHER)
            other_ns += ns;
        else
            *(meaning.activity == NL_IN_MPI ? &mpi_ns : meaning.activity == NL_IN_FILES ? &files_ns : &events_ns) += ns;
    }
    add_remainder(grid, profile, "MPI calls", mpi_ns);
    add_remainder(grid, profile, "calls on files", files_ns);
    add_remainder(grid, profile, "events' own time", events_ns);
    add_remainder(grid, profile, "nestlog", own_ns);
    add_remainder(grid, profile, "other", other_ns - own_ns);
}

bool nl_write_libraries(FILE *file, const nl_view *view)
{
    static const nl_column columns[COLUMNS] = {{.title = "library"},
                                               {.title = "self"},
                                               {.title = "share"},
                                               {.title = "path", .is_words = true, .overhangs = true}};
    const nl_profile *profile = view->profile;
    if (!nl_profile_has_functions(profile))
        return nl_note_write("\nIt has no functions, and so no libraries; --stacks records them.", file, view);
    nl_library_times libraries = nl_library_times_of(profile);
    nl_grid grid = {.columns = columns, .column_count = COLUMNS};
    double least_ns = nl_threshold_ns(profile, profile->about.threshold), other_ns = 0;
    NL_EACH (const nl_library_time, library, libraries.items, libraries.count) {
        if (!*library->path || !library->self_ns || library->self_ns < least_ns) {
            other_ns += library->self_ns;
            continue;
        }
        nl_grid_label(&grid, 0, basename(library->path));
        add_time(&grid, profile, library->self_ns);
        nl_text_show(nl_grid_cell_at(&grid, FOLDER, NL_DIM), library->path, 200);
    }
    add_remainders(&grid, profile, other_ns);
    free(libraries.items);
    fputc('\n', file);
    return nl_grid_write(&grid, file, view) && !libraries.failed &&
           nl_note_write("Times are means over ranks, and summed over threads.", file, view);
}

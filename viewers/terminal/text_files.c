/* The calls on files: by file, and by the path that made them. */
#include <stdlib.h>

#include "profile/path.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/files.h"
#include "viewers/wording/units.h"

enum { MOST_FILES = 40, MOST_PATHS = 12, PATH_WIDTH = 60 };

/* A name loses its start here, since the grid would cut its end. The other columns that are needed take this much. */
enum { WIDTH_OF_FIGURES = 64, LEAST_NAME_WIDTH = 24 };

static void add_count(nl_grid *grid, uint32_t column, nl_u128 count)
{
    if (count)
        nl_add_count(nl_grid_cell_at(grid, column, NL_PLAIN), (double)count);
}

static void add_bytes(nl_grid *grid, uint32_t column, double bytes)
{
    if (bytes > 0)
        nl_add_amount(nl_grid_cell_at(grid, column, NL_PLAIN), bytes, "B");
}

enum { NAME, FILES, RANKS, OPENS, READS, READ, WRITES, WRITTEN, SYNCS, TIME, SLOWEST, FILE_COLUMNS };

static void add_file(nl_grid *grid, const nl_view *view, const nl_file *file)
{
    const nl_profile *profile = view->profile;
    size_t width = (size_t)NL_MAX((int)nl_view_width(view) - WIDTH_OF_FIGURES, LEAST_NAME_WIDTH);
    nl_add_file_name(nl_grid_cell_at(grid, NAME, NL_PLAIN), profile, file, width);
    if (file->files.count)
        nl_add_calls(nl_grid_cell_at(grid, FILES, NL_PLAIN), (double)file->files.count, file->files.is_estimate);
    add_count(grid, RANKS, profile->about.rank_count > 1 ? file->rank_count : 0);
    add_count(grid, OPENS, file->of[NL_FILE_OPEN].calls);
    add_count(grid, READS, file->of[NL_FILE_READ].calls);
    add_bytes(grid, READ, (double)file->of[NL_FILE_READ].bytes);
    add_count(grid, WRITES, file->of[NL_FILE_WRITE].calls);
    add_bytes(grid, WRITTEN, (double)file->of[NL_FILE_WRITE].bytes);
    add_count(grid, SYNCS, file->of[NL_FILE_SYNC].calls);
    nl_add_duration(nl_grid_cell_at(grid, TIME, NL_PLAIN), (double)nl_file_ns(file));
    if (profile->about.rank_count > 1)
        nl_add_duration(nl_grid_cell_at(grid, SLOWEST, NL_PLAIN), (double)file->slowest_ns);
}

static bool write_by_file(FILE *out, const nl_view *view, uint32_t shown)
{
    static const nl_column columns[FILE_COLUMNS] = {
        [NAME] = {.title = "file"},
        [FILES] = {.title = "files", .spare = 1},
        [RANKS] = {.title = "ranks", .spare = 2},
        [OPENS] = {.title = "opens"},
        [READS] = {.title = "reads"},
        [READ] = {.title = "read"},
        [WRITES] = {.title = "writes"},
        [WRITTEN] = {.title = "written"},
        [SYNCS] = {.title = "syncs", .spare = 3},
        [TIME] = {.title = "time"},
        [SLOWEST] = {.title = "slowest", .spare = 4},
    };
    const nl_profile *profile = view->profile;
    nl_weighted *order = nl_files_by_time(profile);
    if (!order)
        return false;
    nl_grid grid = {.columns = columns, .column_count = FILE_COLUMNS};
    NL_EACH (const nl_weighted, each, order, shown)
        add_file(&grid, view, &profile->files.items[each->index]);
    free(order);
    fputc('\n', out);
    return nl_grid_write(&grid, out, view);
}

static bool write_by_path(FILE *out, const nl_view *view)
{
    static const nl_column columns[] = {
        {.title = "call"}, {.title = "calls"}, {.title = "read"}, {.title = "written"}, {.title = "time"}};
    const nl_profile *profile = view->profile;
    nl_weighted *order = nl_zeroed(profile->nodes.count, sizeof *order);
    if (!order)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        if (nl_node_meaning(profile, &profile->nodes.items[i]).activity == NL_IN_FILES)
            order[count++] =
                (nl_weighted){.weight = (double)profile->nodes.items[i].over_ranks[NL_THREAD_TIME].sum, .index = i};
    nl_sort_weighted(order, count);
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    NL_EACH (const nl_weighted, each, order, NL_MIN(count, MOST_PATHS)) {
        const nl_node *node = &profile->nodes.items[each->index];
        nl_path_describe_within(nl_grid_cell_at(&grid, 0, NL_PLAIN), profile, each->index, PATH_WIDTH);
        add_count(&grid, 1, node->over_ranks[NL_CALLS].sum);
        add_bytes(&grid, 2, nl_node_metric_named(profile, node, NL_FILE_BYTES_READ));
        add_bytes(&grid, 3, nl_node_metric_named(profile, node, NL_FILE_BYTES_WRITTEN));
        nl_add_duration(nl_grid_cell_at(&grid, 4, NL_PLAIN), each->weight);
    }
    free(order);
    fputs(count ? "\n" : "", out);
    return nl_grid_write(&grid, out, view);
}

bool nl_write_files(FILE *file, const nl_view *view)
{
    uint32_t count = view->profile->files.count, shown = NL_MIN(count, MOST_FILES);
    if (!count)
        return nl_note_write("\nIt has no table of files. nestlog run records MPI-IO, and with --io all other calls on "
                             "files; the table is not kept by rank.",
                             file, view) &&
               write_by_path(file, view);
    nl_string key = {0};
    nl_string_add(&key, "All are sums over ranks and threads; slowest is the time of one rank. A # stands for numbers "
                        "that differ.");
    if (shown < count)
        nl_string_format(&key, " The format files-csv has %u more rows.", count - shown);
    bool done = write_by_file(file, view, shown) && write_by_path(file, view);
    return nl_prose_write(&key, "", file, view) && done;
}

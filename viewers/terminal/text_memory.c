/* The peaks of memory, and the code that holds the heap. */
#include <stdlib.h>

#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/memory.h"
#include "viewers/wording/units.h"

enum { MOST_ROWS = 8 };

static void add_bytes(nl_grid *grid, uint32_t column, double bytes)
{
    if (bytes != 0)
        nl_add_amount(nl_grid_cell_at(grid, column, NL_PLAIN), bytes, "B");
}

enum { START, AT_PEAK, SHARE, AT_END, GROWTH, ALLOCATED, PATHS, PATH, HOLDER_COLUMNS };

static void add_holder(nl_grid *grid, const nl_holder *holder, const nl_holder *all)
{
    nl_grid_cell_at(grid, START, NL_PLAIN);
    add_bytes(grid, AT_PEAK, holder->bytes[NL_HEAP_AT_PEAK]);
    if (holder->bytes[NL_HEAP_AT_PEAK] > 0)
        nl_add_percent(nl_grid_cell_at(grid, SHARE, NL_PLAIN),
                       holder->bytes[NL_HEAP_AT_PEAK] / all->bytes[NL_HEAP_AT_PEAK]);
    add_bytes(grid, AT_END, holder->bytes[NL_HEAP_AT_END]);
    add_bytes(grid, GROWTH, holder->bytes[NL_HEAP_GROWTH]);
    add_bytes(grid, ALLOCATED, holder->bytes[NL_HEAP_ALLOCATED]);
    if (holder->paths > 1)
        nl_add_count(nl_grid_cell_at(grid, PATHS, NL_PLAIN), holder->paths);
    if (holder->node == NL_NONE)
        nl_string_add(nl_grid_cell_at(grid, PATH, NL_DIM), "(other)");
    else
        nl_grid_path(grid, PATH, holder->node);
}

static bool write_holders(FILE *file, const nl_view *view)
{
    static const nl_column columns[HOLDER_COLUMNS] = {[START] = {.title = ""},
                                                      [AT_PEAK] = {.title = "at peak"},
                                                      [SHARE] = {.title = "share", .spare = 2},
                                                      [AT_END] = {.title = "at end"},
                                                      [GROWTH] = {.title = "growth"},
                                                      [ALLOCATED] = {.title = "allocated", .spare = 1},
                                                      [PATHS] = {.title = "paths"},
                                                      [PATH] = {.title = "path", .is_words = true, .overhangs = true}};
    const nl_profile *profile = view->profile;
    const nl_host_memory *host = nl_host_of_largest_rank(profile);
    nl_holders holders = nl_holders_on(profile, host ? host->largest.rank : -1);
    nl_holder rest = nl_keep_main_holders(&holders, profile);
    nl_grid grid = {.columns = columns, .column_count = HOLDER_COLUMNS, .fits_screen = true};
    NL_EACH (const nl_holder, holder, holders.of.items, holders.of.count)
        add_holder(&grid, holder, &holders.all);
    if (rest.bytes[NL_HEAP_AT_PEAK] > 0 || rest.bytes[NL_HEAP_ALLOCATED] > 0)
        add_holder(&grid, &rest, &holders.all);
    free(holders.of.items);
    nl_string title = {0}, key = {0};
    nl_string_add_char(&title, '\n');
    nl_add_holders_title(&title, profile, &holders);
    nl_add_holders_key(&key, &holders);
    nl_string_add(&key, " --metric heap/at_peak shows the whole tree.");
    bool done = nl_prose_write(&title, "", file, view);
    done &= nl_grid_write(&grid, file, view);
    return nl_prose_write(&key, "", file, view) && done && !holders.of.failed;
}

static bool write_ranks(FILE *file, const nl_view *view)
{
    static const nl_column columns[] = {
        {.title = "largest detailed ranks"}, {.title = "peak"}, {.title = "by"}, {.title = "heap"}, {.title = "at"}};
    const nl_profile *profile = view->profile;
    nl_weighted *order = nl_zeroed(profile->rank_memory.count, sizeof *order);
    if (!order)
        return false;
    for (uint32_t i = 0; i < profile->rank_memory.count; i++)
        order[i] = (nl_weighted){.weight = (double)profile->rank_memory.items[i].peak_bytes, .index = i};
    nl_sort_weighted(order, profile->rank_memory.count);
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    NL_EACH (const nl_weighted, each, order, NL_MIN(profile->rank_memory.count, MOST_ROWS)) {
        const nl_rank_memory *row = &profile->rank_memory.items[each->index];
        nl_string_format(nl_grid_cell_at(&grid, 0, NL_PLAIN), "rank %d", row->rank);
        add_bytes(&grid, 1, (double)row->peak_bytes);
        nl_add_duration(nl_grid_cell_at(&grid, 2, NL_PLAIN), (double)row->peak_ns);
        add_bytes(&grid, 3, (double)row->heap_bytes);
        if (row->heap_bytes)
            nl_add_duration(nl_grid_cell_at(&grid, 4, NL_PLAIN), (double)row->heap_ns);
    }
    free(order);
    fputc('\n', file);
    return nl_grid_write(&grid, file, view);
}

static bool write_hosts(FILE *file, const nl_view *view)
{
    static const nl_column columns[] = {{.title = "fullest hosts"}, {.title = "ranks"}, {.title = "sum of peaks"},
                                        {.title = "limit"},         {.title = "full"},  {.title = "largest rank"}};
    const nl_profile *profile = view->profile;
    nl_weighted *order = nl_zeroed(profile->host_memory.count, sizeof *order);
    if (!order)
        return false;
    for (uint32_t i = 0; i < profile->host_memory.count; i++)
        order[i] = (nl_weighted){.weight = nl_host_fullness(&profile->host_memory.items[i]), .index = i};
    nl_sort_weighted(order, profile->host_memory.count);
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    NL_EACH (const nl_weighted, each, order, NL_MIN(profile->host_memory.count, MOST_ROWS)) {
        const nl_host_memory *host = &profile->host_memory.items[each->index];
        nl_grid_label(&grid, 0, nl_text_of(profile, host->name));
        nl_add_count(nl_grid_cell_at(&grid, 1, NL_PLAIN), host->rank_count);
        add_bytes(&grid, 2, (double)host->sum_bytes);
        add_bytes(&grid, 3, (double)host->largest.limit_bytes);
        nl_add_percent(nl_grid_cell_at(&grid, 4, NL_PLAIN), each->weight);
        nl_string_add_integer(nl_grid_cell_at(&grid, 5, NL_PLAIN), (uint32_t)host->largest.rank);
    }
    free(order);
    fputc('\n', file);
    return nl_grid_write(&grid, file, view);
}

bool nl_write_memory(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_string lines = {0};
    nl_string_add_char(&lines, '\n');
    nl_add_memory(&lines, profile);
    if (!profile->host_memory.count)
        nl_string_add(&lines, "It has no peaks of memory. Other tools and older profiles have none.");
    return nl_prose_write(&lines, "  ", file, view) && (!nl_profile_has_heap(profile) || write_holders(file, view)) &&
           (profile->rank_memory.count < 2 || write_ranks(file, view)) &&
           (profile->host_memory.count < 2 || write_hosts(file, view));
}

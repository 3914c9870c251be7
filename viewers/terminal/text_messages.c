/* Who sends how much to whom, and in which sizes. */
#include <math.h>
#include <stdlib.h>

#include "analysis/messages.h"
#include "profile/path.h"
#include "profile/query.h"
#include "tables/messages.h"
#include "tables/metadata.h"
#include "tables/sizes.h"
#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/units.h"

enum { MOST_PAIRS = 12, MOST_PATHS = 8, PATH_WIDTH = 60 };

static bool write_totals(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    const nl_exchange *exchange = profile->exchange.items;
    nl_volume all = nl_flows_volume(&profile->matrix), within = nl_share_within_hosts(profile);
    nl_string text = {0};
    nl_string_format(&text, "\n%u of %u ranks sent ", exchange->senders, profile->about.rank_count);
    nl_add_count(&text, all.messages);
    nl_string_add(&text, " messages, with ");
    nl_add_amount(&text, all.bytes, "B");
    nl_string_add(&text, " in all. Peers a rank: ");
    nl_add_count(&text, (double)exchange->peers.sum / exchange->senders);
    if (exchange->peers.min < exchange->peers.max)
        nl_string_format(&text, ", from %llu on rank %d to %llu on rank %d", (unsigned long long)exchange->peers.min,
                         exchange->peers.min_rank, (unsigned long long)exchange->peers.max, exchange->peers.max_rank);
    if (nl_profile_hosts(profile) > 1 && !isnan(within.bytes)) {
        nl_string_add(&text, ". Of the detailed ranks' bytes, ");
        nl_add_percent(&text, within.bytes);
        nl_string_add(&text, " stay within a host");
    }
    nl_string_add_char(&text, '.');
    return nl_prose_write(&text, "", file, view);
}

static void add_block(nl_string *text, int32_t block, uint32_t bits)
{
    nl_string_format(text, "%d", block << bits);
    if (bits)
        nl_string_format(text, "-%d", ((block + 1) << bits) - 1);
}

static bool write_pairs(FILE *file, const nl_view *view, const char *title, const nl_flows *flows, uint32_t bits)
{
    const nl_column columns[] = {
        {.title = title}, {.title = "messages"}, {.title = "bytes"}, {.title = "share"}, {.title = "a message"}};
    nl_weighted *order = nl_zeroed(flows->count, sizeof *order);
    if (!order)
        return false;
    for (uint32_t i = 0; i < flows->count; i++)
        order[i] = (nl_weighted){.weight = (double)flows->items[i].bytes, .index = i};
    nl_sort_weighted(order, flows->count);
    double all_bytes = nl_flows_volume(&view->profile->matrix).bytes;
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    for (uint32_t i = 0; i < NL_MIN(flows->count, MOST_PAIRS); i++) {
        const nl_flow *flow = &flows->items[order[i].index];
        nl_string *pair = nl_grid_cell_at(&grid, 0, NL_PLAIN);
        add_block(pair, flow->from, bits);
        nl_string_add(pair, " to ");
        add_block(pair, flow->to, bits);
        nl_add_count(nl_grid_cell_at(&grid, 1, NL_PLAIN), (double)flow->messages);
        nl_add_amount(nl_grid_cell_at(&grid, 2, NL_PLAIN), (double)flow->bytes, "B");
        nl_add_percent(nl_grid_cell_at(&grid, 3, NL_PLAIN), (double)flow->bytes / fmax(all_bytes, 1));
        nl_add_amount(nl_grid_cell_at(&grid, 4, NL_PLAIN), round((double)flow->bytes / (double)flow->messages), "B");
    }
    free(order);
    fputs(flows->count ? "\n" : "", file);
    return nl_grid_write(&grid, file, view);
}

/* A power of two, which decimal units would blur. */
static void add_power(nl_string *text, uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    uint32_t unit = bytes ? (nl_size_bin(bytes) - 1) / 10 : 0;
    nl_string_format(text, "%llu %s", (unsigned long long)(bytes >> 10 * unit), units[unit]);
}

static void add_size(nl_grid *grid, const nl_profile *profile, const nl_size *size)
{
    nl_string *label = nl_grid_cell_at(grid, 0, NL_PLAIN);
    nl_string_add(label, size->bin ? "  from " : "  ");
    add_power(label, nl_size_least(size->bin));
    nl_add_count(nl_grid_cell_at(grid, 1, NL_PLAIN), (double)size->calls / profile->about.rank_count);
    nl_add_duration(nl_grid_cell_at(grid, 2, NL_PLAIN), (double)size->time_ns / profile->about.rank_count);
    nl_add_duration(nl_grid_cell_at(grid, 3, NL_PLAIN), (double)size->time_ns / (double)size->calls);
    if (size->bytes && size->time_ns)
        nl_add_rate(nl_grid_cell_at(grid, 4, NL_PLAIN), 1e9 * (double)size->bytes / (double)size->time_ns, "B");
}

/* Of the paths that moved anything, those with the most time. */
static bool write_sizes(FILE *file, const nl_view *view)
{
    static const nl_column columns[] = {
        {.title = "sizes"}, {.title = "calls"}, {.title = "time"}, {.title = "per call"}, {.title = "bandwidth"}};
    const nl_profile *profile = view->profile;
    nl_weighted *order = nl_zeroed(profile->nodes.count, sizeof *order);
    if (!order)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        if (node->sizes.count && profile->sizes.items[node->sizes.first + node->sizes.count - 1].bin)
            order[count++] = (nl_weighted){.weight = nl_node_mean(profile, node, NL_THREAD_TIME), .index = i};
    }
    nl_sort_weighted(order, count);
    nl_grid grid = {.columns = columns, .column_count = NL_COUNT(columns)};
    for (uint32_t i = 0; i < NL_MIN(count, MOST_PATHS); i++) {
        nl_path_describe_within(nl_grid_cell_at(&grid, 0, NL_BOLD), profile, order[i].index, PATH_WIDTH);
        NL_EACH_IN (nl_size, size, profile->sizes, profile->nodes.items[order[i].index].sizes)
            add_size(&grid, profile, size);
    }
    free(order);
    nl_string key = {0};
    if (count)
        nl_string_add(&key,
                      "A size is what a call sent or else received, up to twice that of its row. Calls and time are "
                      "means over ranks, and the time includes waiting.");
    if (count > MOST_PATHS)
        nl_string_format(&key, " --subtree or sizes-csv has the %u other paths.", count - MOST_PATHS);
    fputs(count ? "\n" : "", file);
    bool done = nl_grid_write(&grid, file, view);
    return nl_prose_write(&key, "", file, view) && done;
}

bool nl_write_messages(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    if (!profile->exchange.count) {
        const char *note = profile->sizes.count
                               ? "\nNo rank sent a message of its own. Collectives have sizes, but no pairs."
                               : "\nIt has no messages; the MPI adapter records them, as under nestlog run.";
        return nl_note_write(note, file, view) && write_sizes(file, view);
    }
    uint32_t bits = profile->exchange.items->block_bits;
    bool are_all_detailed = nl_ranks_count(nl_kept_ranks(profile)) == profile->about.rank_count;
    return write_totals(file, view) &&
           (are_all_detailed ||
            write_pairs(file, view, bits ? "heaviest blocks" : "heaviest pairs", &profile->matrix, bits)) &&
           ((!are_all_detailed && !bits) ||
            write_pairs(file, view, are_all_detailed ? "heaviest pairs" : "from detailed ranks", &profile->flows, 0)) &&
           write_sizes(file, view);
}

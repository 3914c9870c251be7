#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/efficiency.h"
#include "base/text.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "viewers/options/chains.h"
#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/units.h"

enum {
    PATH,
    TIME,
    SHARE,
    BAR,
    SELF,
    CALLS,
    MIN,
    MAX,
    MAX_WORK,
    SLOWEST,
    THREAD_TIME,
    THREADS,
    FLOP_RATE,
    AMOUNT,
    RATE,
    NOTE,
    COLUMNS
};

typedef struct {
    const nl_view *view;
    const nl_profile *profile;
    nl_grid grid;
    double run_ns;
    uint32_t flops, metric;
    bool has_threads, has_functions, knows_mpi, has_other, has_numbered, has_gap, hides_any;
} tree;

static nl_string *cell(tree *shown, uint32_t column)
{
    return nl_grid_cell_at(&shown->grid, column, NL_PLAIN);
}

/* A rank that waits for another takes longest, so the slowest is the one that works longest. */
static void add_spread(tree *shown, const nl_node *node, nl_spread time)
{
    nl_spread work = nl_node_work(shown->profile, node);
    bool is_uneven = work.max > NL_UNEVEN_RATIO * work.mean && work.max - work.mean > NL_UNEVEN_SHARE * shown->run_ns;
    nl_ink ink = is_uneven ? NL_RED : NL_PLAIN;
    nl_add_duration(cell(shown, MIN), time.min);
    nl_add_duration(nl_grid_cell_at(&shown->grid, MAX, shown->knows_mpi ? NL_PLAIN : ink), time.max);
    if (!(work.max > 0))
        return;
    if (shown->knows_mpi)
        nl_add_duration(nl_grid_cell_at(&shown->grid, MAX_WORK, ink), work.max);
    nl_string_add_integer(nl_grid_cell_at(&shown->grid, SLOWEST, ink), (uint32_t)work.max_rank);
}

static void add_threads(tree *shown, const nl_node *node)
{
    nl_add_duration(cell(shown, THREAD_TIME), nl_node_mean(shown->profile, node, NL_THREAD_TIME));
    if (node->most_threads < 2)
        return;
    nl_string *text = cell(shown, THREADS);
    nl_string_format(text, "%u x ", node->most_threads);
    nl_add_duration(text, (double)node->over_threads.min);
    nl_string_add(text, " to ");
    nl_add_duration(text, (double)node->over_threads.max);
}

static void add_metrics(tree *shown, const nl_node *node)
{
    const nl_profile *profile = shown->profile;
    double flop_rate = shown->flops == NL_NONE ? 0 : nl_node_rate(profile, node, shown->flops);
    if (flop_rate > 0)
        nl_add_amount(cell(shown, FLOP_RATE), flop_rate, "");
    if (shown->metric == NL_NONE)
        return;
    const char *unit = nl_text_of(profile, profile->metrics.items[shown->metric].unit);
    nl_add_amount(cell(shown, AMOUNT), nl_node_metric(profile, node, shown->metric), unit);
    double rate = nl_node_rate(profile, node, shown->metric);
    if (!isnan(rate) && rate != 0)
        nl_add_rate(cell(shown, RATE), rate, unit);
}

static void add_note(tree *shown, const nl_node *node)
{
    bool is_open = node->open_ranks.count && node->depth;
    bool is_partial = node->rank_count < shown->profile->about.rank_count && !(node->unknown & NL_UNKNOWN_RANKS);
    if (!is_open && !is_partial)
        return;
    nl_string *text = nl_grid_cell_at(&shown->grid, NOTE, NL_DIM);
    if (is_partial)
        nl_string_format(text, "%u/%u ranks%s", node->rank_count, shown->profile->about.rank_count,
                         is_open ? ", " : "");
    nl_string_add(text, is_open ? "open" : "");
}

static void add_row(tree *shown, const nl_node *node, uint32_t depth, bool follows_gap)
{
    const nl_profile *profile = shown->profile;
    nl_spread time = nl_node_spread(profile, node, NL_TIME);
    if (nl_node_kind(profile, node) == NL_OTHER)
        *(strcmp(nl_node_name(profile, node), "other") == 0 ? &shown->has_other : &shown->has_numbered) = true;
    shown->has_gap |= follows_gap;
    if (follows_gap)
        nl_grid_name_after_gap(&shown->grid, depth, nl_node_name(profile, node));
    else
        nl_grid_name(&shown->grid, depth, nl_node_kind(profile, node), nl_node_name(profile, node));
    nl_add_duration(cell(shown, TIME), time.mean);
    if (shown->run_ns > 0)
        nl_add_percent(cell(shown, SHARE), time.mean / shown->run_ns);
    if (shown->view->is_decorated)
        nl_add_bar(nl_grid_cell_at(&shown->grid, BAR, NL_BLUE), time.mean / shown->run_ns);
    nl_add_duration(cell(shown, SELF), nl_node_mean(profile, node, NL_SELF));
    if (!shown->has_functions || !(node->unknown & NL_UNKNOWN_CALLS))
        nl_add_calls(cell(shown, CALLS), nl_node_mean(profile, node, NL_CALLS), node->unknown & NL_UNKNOWN_EXACT_CALLS);
    if (profile->about.rank_count > 1 && nl_node_kind(profile, node) != NL_OTHER)
        add_spread(shown, node, time);
    if (shown->has_threads)
        add_threads(shown, node);
    add_metrics(shown, node);
    add_note(shown, node);
}

static bool is_left_out(const tree *shown, uint32_t index)
{
    const nl_profile *profile = shown->profile;
    const nl_node *node = &profile->nodes.items[index];
    double threshold_ns = nl_threshold_ns(profile, profile->about.threshold);
    if (shown->view->all_frames || shown->view->is_partial || shown->view->metric || !shown->has_functions ||
        !threshold_ns)
        return false;
    if (nl_node_kind(profile, node) == NL_OTHER)
        return index && !nl_has_row_for_hidden(profile, node->parent, threshold_ns);
    return nl_is_passed_over(profile, index, threshold_ns);
}

/* False if out of memory. */
static bool add_rows(tree *shown)
{
    const nl_profile *profile = shown->profile;
    uint32_t *order = nl_tree_order(shown->view);
    uint32_t *child_depths = order ? nl_zeroed(profile->nodes.count, sizeof *child_depths) : NULL;
    bool follows_gap = false;
    NL_EACH (const uint32_t, index, order, child_depths ? profile->nodes.count : 0) {
        const nl_node *node = &profile->nodes.items[*index];
        uint32_t depth = *index ? child_depths[node->parent] : 0;
        bool is_shown = !is_left_out(shown, *index);
        child_depths[*index] = depth + is_shown;
        if (is_shown && (!shown->view->levels || depth < shown->view->levels))
            add_row(shown, node, depth, follows_gap);
        shown->hides_any |= !is_shown && !nl_is_function(profile, node);
        follows_gap = !is_shown && nl_is_function(profile, node);
    }
    bool done = child_depths;
    free(order);
    free(child_depths);
    return done;
}

static bool write_key(FILE *file, const tree *shown)
{
    const nl_profile *profile = shown->profile;
    nl_string key = {0};
    if (profile->about.rank_count > 1)
        nl_string_add(&key, "Time, self and calls are means over ranks. ");
    if (profile->about.rank_count > 1)
        nl_string_add(&key, shown->knows_mpi ? "The slowest rank has the most work, which is time outside MPI. "
                                             : "No MPI calls were recorded, so the slowest rank may be waiting. ");
    if (shown->has_threads)
        nl_string_add(&key, "Time and self are the main thread's. ");
    if (shown->has_functions)
        nl_string_add(&key, "~ marks a function, whose time outside MPI is estimated from samples. ");
    if (shown->has_gap)
        nl_string_add(&key, ".../ stands for callers in which little else happens; --all-frames shows them. ");
    if (shown->has_numbered)
        nl_string_add(&key, "A name with # sums paths that differ only in a number; --threshold 0 lists them. ");
    if (shown->has_other)
        nl_string_format(&key, "(other) sums hidden paths; the threshold is %g%%. ", profile->about.threshold);
    else if (shown->hides_any)
        nl_string_format(&key, "Paths below %g%% are hidden. ", profile->about.threshold);
    nl_string_cut(&key, key.count - 1);
    return nl_prose_write(&key, "", file, shown->view);
}

bool nl_write_tree(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_string metric_title = {0};
    nl_text_show(&metric_title, view->metric ? view->metric : "", 24);
    bool has_functions = nl_profile_has_functions(profile);
    const nl_column columns[COLUMNS] = {
        [PATH] = {.title = "path"},
        [TIME] = {.title = "time"},
        [SHARE] = {.title = "share", .spare = 2},
        [BAR] = {.title = "", .spare = 9, .is_words = true},
        [SELF] = {.title = "self"},
        [CALLS] = {.title = "calls", .spare = has_functions ? 3 : 1},
        [MIN] = {.title = "min", .spare = 7},
        [MAX] = {.title = "max"},
        [MAX_WORK] = {.title = "max work", .spare = 5},
        [SLOWEST] = {.title = "slowest"},
        [THREAD_TIME] = {.title = "all threads"},
        [THREADS] = {.title = "each thread", .spare = 4, .is_words = true},
        [FLOP_RATE] = {.title = "flop/s", .spare = 6},
        [AMOUNT] = {.title = nl_string_text(&metric_title)},
        [RATE] = {.title = "rate", .spare = 3},
        [NOTE] = {.title = "", .spare = 0, .is_words = true},
    };
    tree shown = {.view = view,
                  .profile = profile,
                  .grid = {.columns = columns, .column_count = COLUMNS, .has_functions = has_functions},
                  .run_ns = nl_profile_run_ns(profile),
                  .flops = view->metric ? NL_NONE : nl_profile_find_metric(profile, "flops"),
                  .metric = nl_view_metric(view),
                  .has_threads = nl_profile_has_threads(profile),
                  .has_functions = has_functions,
                  .knows_mpi = nl_profile_knows_mpi(profile)};
    bool has_rows = add_rows(&shown);
    fputc('\n', file);
    bool done = nl_grid_write(&shown.grid, file, view) && has_rows && write_key(file, &shown);
    free(metric_title.items);
    return done;
}

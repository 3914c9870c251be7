/* A path's times and calls, over ranks, threads and single calls; and what its source did not hold. */
#include <math.h>

#include "tables/later_words.h"
#include "tables/rows.h"
#include "tables/table.h"

/* The attribute for each statistic. The optional ones are left out where they equal the time. */
static const struct {
    const char *attribute;
    bool is_optional;
} stats[NL_QUANTITIES] = {
    [NL_TIME] = {.attribute = "time"},
    [NL_SELF] = {.attribute = "self"},
    [NL_OUTSIDE_MPI] = {.attribute = "outside-mpi", .is_optional = true},
    [NL_CALLS] = {.attribute = "calls"},
    [NL_THREAD_TIME] = {.attribute = "thread-time", .is_optional = true},
};

/* Some calls of a path, and the threads that made them. */
typedef struct {
    nl_u128 count;
    uint64_t min_ns, max_ns, thread_count;
    double scatter;
    const nl_stat *over_threads;
} calls;

static calls calls_of(const nl_node *node)
{
    return (calls){.count = node->over_ranks[NL_CALLS].sum,
                   .min_ns = node->call_min_ns,
                   .max_ns = node->call_max_ns,
                   .thread_count = node->thread_count,
                   .scatter = node->call_scatter,
                   .over_threads = &node->over_threads};
}

static nl_sums sums_of(const calls *some)
{
    return (nl_sums){
        .count = (long double)some->count, .sum = (long double)some->over_threads->sum, .scatter = some->scatter};
}

/* `a` and `b` are other calls on other threads. */
static void set_calls(nl_node *node, calls a, calls b)
{
    const calls *first = a.thread_count || !b.thread_count ? &a : &b;
    bool has_both = a.thread_count && b.thread_count;
    node->call_min_ns = has_both ? NL_MIN(a.min_ns, b.min_ns) : first->min_ns;
    node->call_max_ns = NL_MAX(a.max_ns, b.max_ns);
    node->call_scatter = has_both ? rint((double)nl_scatter_merge(sums_of(&a), sums_of(&b))) : first->scatter;
    node->over_threads =
        has_both ? nl_stat_merge(a.over_threads, a.thread_count, b.over_threads, b.thread_count) : *first->over_threads;
    node->thread_count = a.thread_count + b.thread_count;
}

/* The sums are those of one rank, until finish_rank. */
static void add_thread(nl_node *node, const nl_thread_times *times, int32_t rank)
{
    if (times->thread == 0) {
        node->over_ranks[NL_TIME].sum += times->time_ns;
        node->over_ranks[NL_SELF].sum += times->self_ns;
        node->over_ranks[NL_OUTSIDE_MPI].sum += times->outside_mpi_ns;
    }
    node->over_ranks[NL_THREAD_TIME].sum += times->time_ns;
    if (!times->calls)
        return;
    nl_stat time = nl_stat_of(times->time_ns, rank);
    set_calls(node, calls_of(node),
              (calls){.count = times->calls,
                      .min_ns = times->call_min_ns,
                      .max_ns = times->call_max_ns,
                      .thread_count = 1,
                      .scatter = times->call_scatter,
                      .over_threads = &time});
    node->over_ranks[NL_CALLS].sum += times->calls;
    node->most_threads++;
}

static void finish_rank(nl_node *node, int32_t rank)
{
    for (int i = 0; i < NL_QUANTITIES; i++)
        node->over_ranks[i] = nl_stat_of((uint64_t)node->over_ranks[i].sum, rank);
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    NL_EACH (const nl_thread_times, times, decoded->thread_times.items, decoded->thread_times.count)
        add_thread(&profile->nodes.items[times->node], times, decoded->options.rank);
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        finish_rank(node, decoded->options.rank);
        if (nl_is_function(profile, node))
            node->unknown = NL_UNKNOWN_CALLS | NL_UNKNOWN_CALL_TIMES | NL_UNKNOWN_THREADS;
    }
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    (void)out;
    const nl_node *left = a->node, *right = b->node;
    for (int i = 0; i < NL_QUANTITIES; i++)
        node->over_ranks[i] =
            nl_stat_merge(&left->over_ranks[i], left->rank_count, &right->over_ranks[i], right->rank_count);
    set_calls(node, calls_of(left), calls_of(right));
    node->most_threads = NL_MAX(left->most_threads, right->most_threads);
    node->unknown |= left->unknown | right->unknown;
}

/* Of a sum of paths only the sums are known, and not their spread. */
static void fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden)
{
    (void)out;
    node->unknown |= NL_UNKNOWN_CALL_TIMES | NL_UNKNOWN_EXTREMES | NL_UNKNOWN_SPREAD | NL_UNKNOWN_THREADS;
    NL_EACH (const uint32_t, index, hidden->items, hidden->count) {
        const nl_node *part = &from->nodes.items[*index];
        for (int i = 0; i < NL_QUANTITIES; i++) /* it has no children, so all its time is its own */
            node->over_ranks[i].sum += part->over_ranks[i == NL_SELF ? NL_TIME : i].sum;
        node->over_threads.sum += part->over_threads.sum;
        node->unknown |= part->unknown & ~(uint32_t)NL_UNKNOWN_KIND;
    }
}

/* Rows do not hold single calls. Nor do they hold the time outside MPI, so each node hands its own to its parent. */
static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    nl_span rows = nl_rows_of_rank(source->profile, source->node, rank);
    NL_EACH_IN (nl_row, row, source->profile->rows, rows) {
        nl_thread_times times = {.thread = row->thread,
                                 .calls = row->calls,
                                 .time_ns = row->time_ns,
                                 .self_ns = row->self_ns,
                                 .outside_mpi_ns = row->self_ns};
        add_thread(node, &times, rank);
    }
    node->call_scatter = 0;
    node->unknown |= source->node->unknown | NL_UNKNOWN_CALL_TIMES;
    if (nl_node_is_mpi(out, node))
        node->over_ranks[NL_OUTSIDE_MPI].sum = 0;
    if (node->depth)
        out->nodes.items[node->parent].over_ranks[NL_OUTSIDE_MPI].sum += node->over_ranks[NL_OUTSIDE_MPI].sum;
    finish_rank(node, rank);
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        if (node->thread_count)
            NL_MOVE_EXTREMES(plan, node->over_threads);
        for (int i = 0; i < NL_QUANTITIES; i++)
            NL_MOVE_EXTREMES(plan, node->over_ranks[i]);
    }
}

static bool same_stat(const nl_stat *a, const nl_stat *b)
{
    return a->sum == b->sum && a->min == b->min && a->max == b->max && a->min_rank == b->min_rank &&
           a->max_rank == b->max_rank && a->scatter == b->scatter;
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    (void)profile;
    const nl_stat *time = &node->over_ranks[NL_TIME];
    for (int i = 0; i < NL_QUANTITIES; i++)
        if (!stats[i].is_optional || !same_stat(&node->over_ranks[i], time))
            nl_xml_stat(xml, stats[i].attribute, &node->over_ranks[i]);
    nl_xml_add_integer(xml, node->call_min_ns);
    nl_xml_add_integer(xml, node->call_max_ns);
    nl_xml_add_real(xml, node->call_scatter);
    nl_xml_figures(xml, "per-call");
    if (node->most_threads != 1 || node->thread_count != node->rank_count) {
        nl_xml_add_integer(xml, node->most_threads);
        nl_xml_add_integer(xml, node->thread_count);
        nl_xml_figures(xml, "threads");
    }
    if (!same_stat(&node->over_threads, time))
        nl_xml_stat(xml, "per-thread", &node->over_threads);
    nl_xml_unknown(xml, node->unknown);
}

static bool read_attributes(nl_xml_input *xml)
{
    nl_node *node = nl_values_node(xml);
    for (int i = 0; i < NL_QUANTITIES; i++) {
        const char *name = stats[i].attribute;
        nl_values values = stats[i].is_optional ? nl_values_if_any(xml, name) : nl_values_of(xml, name);
        node->over_ranks[i] = values.at ? nl_values_stat(values) : node->over_ranks[NL_TIME];
    }
    nl_values values = nl_values_if_any(xml, "per-thread");
    node->over_threads = values.at ? nl_values_stat(values) : node->over_ranks[NL_TIME];

    values = nl_values_of(xml, "per-call");
    node->call_min_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    node->call_max_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    node->call_scatter = nl_values_real(&values, 0);
    nl_values_end(&values);

    values = nl_values_if_any(xml, "threads");
    node->most_threads = values.at ? (uint32_t)nl_values_integer(&values, UINT32_MAX) : 1;
    node->thread_count = values.at ? (uint64_t)nl_values_integer(&values, INT64_MAX) : node->rank_count;
    node->unknown = nl_values_unknown(xml);
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "nodes", .name = "node", .start = read_attributes}, {0}};

const nl_node_table nl_times_table = {.snapshot = snapshot,
                                      .merge = merge,
                                      .fold = fold,
                                      .cut = cut,
                                      .renumber = renumber,
                                      .write = write_xml,
                                      .elements = elements};

#include "tables/amounts.h"

#include <math.h>
#include <stdlib.h>

#include "profile/query.h"
#include "tables/rows.h"
#include "tables/table.h"

static const nl_real_stat *find_amount(const nl_profile *profile, const nl_node *node, uint32_t metric)
{
    const nl_amount *amount = NL_FIND_IN(metric, profile->amounts, node->amounts);
    return amount ? &amount->over_ranks : NULL;
}

nl_spread nl_node_metric_spread(const nl_profile *profile, const nl_node *node, uint32_t metric)
{
    const nl_real_stat *found = find_amount(profile, node, metric);
    if (!found && node->unknown & NL_UNKNOWN_METRICS)
        return nl_unknown_spread();
    nl_real_stat stat = found ? *found : nl_real_stat_of(0, nl_ranks_at(nl_ranks_of(profile, node->ranks), 0));
    uint32_t absent = profile->about.rank_count - node->rank_count;
    if (absent) {
        nl_real_stat zeros = nl_real_stat_of(0, nl_first_absent_rank(profile, node));
        stat = nl_real_stat_merge(&stat, node->rank_count, &zeros, absent);
    }
    bool has_spread = !(node->unknown & NL_UNKNOWN_SPREAD);
    return nl_spread_of(stat, profile->about.rank_count, has_spread, has_spread);
}

double nl_node_metric(const nl_profile *profile, const nl_node *node, uint32_t metric)
{
    const nl_real_stat *found = find_amount(profile, node, metric);
    if (!found)
        return node->unknown & NL_UNKNOWN_METRICS ? NAN : 0;
    return nl_combined(profile->metrics.items[metric].is_gauge, found);
}

double nl_node_metric_named(const nl_profile *profile, const nl_node *node, const char *path)
{
    uint32_t metric = nl_profile_find_metric(profile, path);
    return metric == NL_NONE ? 0 : nl_node_metric(profile, node, metric);
}

double nl_node_metric_most(const nl_profile *profile, const nl_node *node, uint32_t metric)
{
    const nl_real_stat *found = find_amount(profile, node, metric);
    return found ? fmax(found->max, found->sum / profile->about.rank_count) : nl_node_metric(profile, node, metric);
}

double nl_node_metric_self(const nl_profile *profile, uint32_t index, uint32_t metric)
{
    double inclusive = nl_node_metric(profile, &profile->nodes.items[index], metric), self = inclusive;
    NL_EACH_CHILD (child, profile, index) {
        double amount = nl_node_metric(profile, &profile->nodes.items[child], metric);
        self -= isnan(amount) ? 0 : amount;
    }
    return fabs(self) < 1e-13 * fabs(inclusive) ? 0 : self; /* what is left of rounding */
}

double nl_node_rate(const nl_profile *profile, const nl_node *node, uint32_t metric)
{
    double ns = nl_node_elapsed_ns(profile, node);
    return ns > 0 && profile->metrics.items[metric].has_rate ? nl_node_metric(profile, node, metric) * 1e9 / ns : NAN;
}

bool nl_profile_holds_metric(const nl_profile *profile, uint32_t metric)
{
    NL_EACH (const nl_amount, amount, profile->amounts.items, profile->amounts.count)
        if (amount->metric == metric)
            return true;
    return false;
}

static void add_amount(nl_profile *profile, nl_node *node, uint32_t metric, nl_real_stat over_ranks)
{
    nl_amount amount = {.metric = metric, .over_ranks = over_ranks};
    NL_APPEND_TO(&node->amounts, &profile->amounts, amount);
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    const nl_thread_amount *thread_amounts = decoded->thread_amounts.items;
    for (uint32_t next = 0, count = decoded->thread_amounts.count; next < count;) {
        nl_thread_amount all = thread_amounts[next++];
        for (; next < count && thread_amounts[next].node == all.node && thread_amounts[next].metric == all.metric;
             next++)
            all.amount = nl_metric_combine(profile, all.metric, all.amount, thread_amounts[next].amount);
        add_amount(profile, &profile->nodes.items[all.node], all.metric,
                   nl_real_stat_of(all.amount, decoded->options.rank));
    }
}

static uint32_t metric_at(const nl_source *from, uint32_t position)
{
    if (position == from->node->amounts.count)
        return NL_NONE;
    return nl_new_metric(from, from->profile->amounts.items[from->node->amounts.first + position].metric);
}

/* The source's amounts of `metric`. Ranks that entered the path and added none of it have zeros. */
static nl_real_stat take_amount(const nl_source *from, uint32_t *position, uint32_t metric)
{
    if (metric_at(from, *position) == metric)
        return from->profile->amounts.items[from->node->amounts.first + (*position)++].over_ranks;
    return nl_real_stat_of(0, nl_ranks_at(nl_ranks_of(from->profile, from->node->ranks), 0));
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    for (uint32_t i = 0, j = 0, metric; (metric = NL_MIN(metric_at(a, i), metric_at(b, j))) != NL_NONE;) {
        nl_real_stat left = take_amount(a, &i, metric), right = take_amount(b, &j, metric);
        add_amount(out, node, metric, nl_real_stat_merge(&left, a->node->rank_count, &right, b->node->rank_count));
    }
}

static void fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden)
{
    if (!from->metrics.count || !NL_RESERVE(&out->amounts, from->metrics.count))
        return;
    nl_amount *sums = out->amounts.items + out->amounts.count; /* one for every metric, in the spare room */
    for (uint32_t metric = 0; metric < from->metrics.count; metric++)
        sums[metric] = (nl_amount){.metric = metric};
    NL_EACH (const uint32_t, index, hidden->items, hidden->count) {
        NL_EACH_IN (nl_amount, amount, from->amounts, from->nodes.items[*index].amounts) {
            nl_real_stat *sum = &sums[amount->metric].over_ranks;
            sum->sum += amount->over_ranks.sum;
            if (from->metrics.items[amount->metric].is_gauge) /* a counter's extremes are lost in a sum of paths */
                sum->max = nl_metric_combine(from, amount->metric, sum->max, amount->over_ranks.max);
        }
    }
    for (uint32_t metric = 0; metric < from->metrics.count; metric++)
        if (sums[metric].over_ranks.sum != 0)
            add_amount(out, node, metric, sums[metric].over_ranks);
}

static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    const nl_profile *from = source->profile;
    nl_span rows = nl_rows_of_rank(from, source->node, rank);
    for (uint32_t metric = 0; metric < from->metrics.count; metric++) {
        double total = 0;
        NL_EACH_IN (nl_row, row, from->rows, rows)
            total = nl_metric_combine(from, metric, total, nl_row_metric(from, row, metric));
        if (total != 0)
            add_amount(out, node, metric, nl_real_stat_of(total, rank));
    }
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_amount, amount, profile->amounts.items, profile->amounts.count)
        NL_MOVE_EXTREMES(plan, amount->over_ranks);
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    NL_EACH_IN (nl_amount, amount, profile->amounts, node->amounts) {
        nl_xml_start(xml, "amount");
        nl_xml_integer_attribute(xml, "metric", amount->metric);
        nl_xml_real_stat(xml, "values", &amount->over_ranks);
        nl_xml_end(xml);
    }
}

static bool read_amount(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_node *node = nl_values_node(xml);
    uint32_t previous = node->amounts.count ? profile->amounts.items[profile->amounts.count - 1].metric : NL_NONE;
    nl_values values = nl_values_of(xml, "metric");
    uint32_t metric = nl_values_metric(&values, previous);
    add_amount(profile, node, metric, nl_values_real_stat(nl_values_of(xml, "values")));
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "node", .name = "amount", .start = read_amount}, {0}};

const nl_node_table nl_amounts_table = {.snapshot = snapshot,
                                        .merge = merge,
                                        .fold = fold,
                                        .cut = cut,
                                        .renumber = renumber,
                                        .write = write_xml,
                                        .elements = elements};

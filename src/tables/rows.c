#include "tables/rows.h"

#include <float.h>
#include <stdlib.h>

#include "tables/table.h"

double nl_row_metric(const nl_profile *profile, const nl_row *row, uint32_t metric)
{
    const nl_value *value = NL_FIND_IN(metric, profile->values, row->values);
    return value ? value->amount : 0;
}

enum { ROWS_PER_ELEMENT = 256 }; /* keeps an attribute far below the size that parsers refuse */

/* How many of the node's rows are of lower ranks. */
static uint32_t rows_before(const nl_profile *profile, const nl_node *node, int64_t rank)
{
    uint32_t low = 0, high = node->rows.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (profile->rows.items[node->rows.first + middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

nl_span nl_rows_of_rank(const nl_profile *profile, const nl_node *node, int32_t rank)
{
    uint32_t before = rows_before(profile, node, rank);
    return (nl_span){.first = node->rows.first + before,
                     .count = rows_before(profile, node, (int64_t)rank + 1) - before};
}

uint32_t nl_main_row(const nl_profile *profile, const nl_node *node, int32_t rank)
{
    nl_span rows = nl_rows_of_rank(profile, node, rank);
    return rows.count && profile->rows.items[rows.first].thread == 0 ? rows.first : NL_NONE;
}

uint64_t *nl_rows_outside_mpi(const nl_profile *profile)
{
    uint64_t *outside_ns = nl_zeroed(profile->rows.count, sizeof *outside_ns);
    for (uint32_t i = profile->nodes.count; outside_ns && i--;) {
        const nl_node *node = &profile->nodes.items[i];
        NL_EACH_IN (nl_row, row, profile->rows, node->rows) {
            uint64_t *own_ns = &outside_ns[row - profile->rows.items];
            *own_ns = row->thread || nl_node_is_mpi(profile, node) ? 0 : *own_ns + row->self_ns;
            uint32_t above = i ? nl_main_row(profile, &profile->nodes.items[node->parent], row->rank) : NL_NONE;
            if (above != NL_NONE)
                outside_ns[above] += *own_ns;
        }
    }
    return outside_ns;
}

static int compare_rows(const void *left, const void *right)
{
    const nl_row *a = left, *b = right;
    return a->rank != b->rank ? NL_COMPARE(a->rank, b->rank) : NL_COMPARE(a->thread, b->thread);
}

static void add_value(nl_profile *profile, nl_row *row, uint32_t metric, double amount)
{
    nl_value value = {.metric = metric, .amount = amount};
    NL_APPEND_TO(&row->values, &profile->values, value);
}

/* Counts each node's first, so that they fall into place without sorting. */
static bool place_thread_times(nl_profile *profile, const nl_decoded *decoded)
{
    if (!NL_RESERVE(&profile->rows, decoded->thread_times.count))
        return false;
    NL_EACH (const nl_thread_times, times, decoded->thread_times.items, decoded->thread_times.count)
        profile->nodes.items[times->node].rows.count++;
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        uint32_t first = profile->rows.count;
        profile->rows.count += node->rows.count;
        node->rows = (nl_span){.first = first};
    }
    NL_EACH (const nl_thread_times, times, decoded->thread_times.items, decoded->thread_times.count) {
        nl_span *rows = &profile->nodes.items[times->node].rows;
        profile->rows.items[rows->first + rows->count++] = (nl_row){.rank = decoded->options.rank,
                                                                    .thread = times->thread,
                                                                    .calls = times->calls,
                                                                    .time_ns = times->time_ns,
                                                                    .self_ns = times->self_ns};
    }
    return true;
}

static int compare_threads(const void *thread, const void *row)
{
    return NL_COMPARE(*(const uint32_t *)thread, ((const nl_row *)row)->thread);
}

static nl_row *row_of(nl_profile *profile, const nl_thread_amount *amount)
{
    nl_span rows = profile->nodes.items[amount->node].rows;
    return bsearch(&amount->thread, profile->rows.items + rows.first, rows.count, sizeof(nl_row), compare_threads);
}

/* Counts each row's first, for the same reason. */
static void place_amounts(nl_profile *profile, const nl_decoded *decoded)
{
    nl_row *own;
    NL_EACH (const nl_thread_amount, amount, decoded->thread_amounts.items, decoded->thread_amounts.count)
        if ((own = row_of(profile, amount)))
            own->values.count++;
    NL_EACH (nl_row, row, profile->rows.items, profile->rows.count) {
        uint32_t first = profile->values.count;
        profile->values.count += row->values.count;
        row->values = (nl_span){.first = row->values.count ? first : 0};
    }
    NL_EACH (const nl_thread_amount, amount, decoded->thread_amounts.items, decoded->thread_amounts.count)
        if ((own = row_of(profile, amount)))
            profile->values.items[own->values.first + own->values.count++] =
                (nl_value){.metric = amount->metric, .amount = amount->amount};
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    if (decoded->options.keeps_rows && place_thread_times(profile, decoded) && decoded->thread_amounts.count &&
        NL_RESERVE(&profile->values, decoded->thread_amounts.count))
        place_amounts(profile, decoded);
}

static void copy_row(nl_profile *out, nl_node *node, const nl_source *from, const nl_row *row)
{
    nl_row copy = *row;
    copy.values = (nl_span){0};
    NL_EACH_IN (nl_value, value, from->profile->values, row->values)
        add_value(out, &copy, nl_new_metric(from, value->metric), value->amount);
    NL_APPEND_TO(&node->rows, &out->rows, copy);
}

static const nl_row *row_at(const nl_source *from, uint32_t position)
{
    return position < from->node->rows.count ? &from->profile->rows.items[from->node->rows.first + position] : NULL;
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    for (uint32_t i = 0, j = 0; row_at(a, i) || row_at(b, j);) {
        if (!row_at(b, j) || (row_at(a, i) && row_at(a, i)->rank < row_at(b, j)->rank))
            copy_row(out, node, a, row_at(a, i++));
        else
            copy_row(out, node, b, row_at(b, j++));
    }
}

/* `sum` has a value for every metric. It has no children, so all its time is its own. */
static void add_hidden_row(nl_profile *out, nl_row *sum, const nl_profile *from, const nl_row *row)
{
    sum->calls += row->calls;
    sum->time_ns += row->time_ns;
    sum->self_ns += row->time_ns;
    NL_EACH_IN (nl_value, value, from->values, row->values) {
        double *amount = &out->values.items[sum->values.first + value->metric].amount;
        *amount = nl_metric_combine(from, value->metric, *amount, value->amount);
    }
}

static void fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden)
{
    NL_ARRAY(nl_row) parts = {0};
    NL_EACH (const uint32_t, index, hidden->items, hidden->count)
        NL_EACH_IN (nl_row, row, from->rows, from->nodes.items[*index].rows)
            NL_APPEND(&parts, *row);
    nl_sort(parts.items, parts.count, sizeof(nl_row), compare_rows);
    for (uint32_t next = 0; next < parts.count && NL_RESERVE(&out->values, from->metrics.count);) {
        nl_row sum = {.rank = parts.items[next].rank, .thread = parts.items[next].thread};
        for (uint32_t metric = 0; metric < from->metrics.count; metric++)
            add_value(out, &sum, metric, 0);
        for (; next < parts.count && compare_rows(&sum, &parts.items[next]) == 0; next++)
            add_hidden_row(out, &sum, from, &parts.items[next]);
        NL_APPEND_TO(&node->rows, &out->rows, sum);
    }
    out->rows.failed |= parts.failed;
    free(parts.items);
}

static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    nl_span rows = nl_rows_of_rank(source->profile, source->node, rank);
    NL_EACH_IN (nl_row, row, source->profile->rows, rows)
        copy_row(out, node, source, row);
}

static void drop(nl_profile *profile, nl_ranks ranks)
{
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count)
        NL_KEEP_IN(nl_row, row, profile->rows, &node->rows, !nl_ranks_has(ranks, row->rank));
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_row, row, profile->rows.items, profile->rows.count)
        nl_move_rank(plan, &row->rank);
}

static void add_row_figures(nl_xml *xml, const nl_profile *profile, const nl_row *row)
{
    nl_string_add(&xml->value, xml->value.count ? "; " : "");
    const uint64_t figures[] = {(uint32_t)row->rank, row->thread, row->calls, row->time_ns, row->self_ns};
    for (size_t i = 0; i < NL_COUNT(figures); i++)
        nl_xml_add_integer(xml, figures[i]);
    NL_EACH_IN (nl_value, value, profile->values, row->values) {
        nl_xml_add_integer(xml, value->metric);
        nl_xml_add_real(xml, value->amount);
    }
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    for (uint32_t done = 0; done < node->rows.count; done += ROWS_PER_ELEMENT) {
        nl_span rows = {.first = node->rows.first + done, .count = NL_MIN(node->rows.count - done, ROWS_PER_ELEMENT)};
        nl_xml_start(xml, "rows");
        NL_EACH_IN (nl_row, row, profile->rows, rows)
            add_row_figures(xml, profile, row);
        nl_xml_figures(xml, "values");
        nl_xml_end(xml);
    }
}

static void read_row(nl_values *values, nl_node *node)
{
    nl_profile *profile = values->xml->profile;
    nl_row row = {0};
    row.rank = (int32_t)nl_values_integer(values, NL_MAX_RANKS - 1);
    row.thread = (uint32_t)nl_values_integer(values, UINT32_MAX);
    row.calls = (uint64_t)nl_values_integer(values, UINT64_MAX);
    row.time_ns = (uint64_t)nl_values_integer(values, UINT64_MAX);
    row.self_ns = (uint64_t)nl_values_integer(values, row.time_ns);
    for (uint32_t metric = NL_NONE; nl_values_go_on(values);) {
        metric = nl_values_metric(values, metric);
        add_value(profile, &row, metric, nl_values_real(values, -DBL_MAX));
    }
    if (node->rows.count && compare_rows(&profile->rows.items[profile->rows.count - 1], &row) >= 0)
        nl_input_refuse(values->xml->input, "the rows of a node are out of order");
    NL_APPEND_TO(&node->rows, &profile->rows, row);
}

static bool read_rows(nl_xml_input *xml)
{
    nl_values values = nl_values_of(xml, "values");
    do
        read_row(&values, nl_values_node(xml));
    while (nl_values_next_group(&values));
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "node", .name = "rows", .start = read_rows}, {0}};

const nl_node_table nl_rows_table = {.snapshot = snapshot,
                                     .merge = merge,
                                     .fold = fold,
                                     .cut = cut,
                                     .drop = drop,
                                     .renumber = renumber,
                                     .write = write_xml,
                                     .elements = elements};

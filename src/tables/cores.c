#include "tables/cores.h"

#include "tables/table.h"

static void add_rank(nl_profile *profile, nl_core_row row, bool is_kept)
{
    nl_cores own = {.rank_count = 1,
                    .cpu = nl_stat_of(row.use.cpu_ns, row.rank),
                    .queue = nl_stat_of(row.use.queue_ns, row.rank),
                    .blocked_ns = row.use.blocked_ns};
    NL_APPEND(&profile->cores, own);
    if (is_kept)
        NL_APPEND(&profile->core_rows, row);
}

static void snapshot(nl_decoded *decoded)
{
    nl_core_row row = {.rank = decoded->options.rank, .use = decoded->recording->core_use};
    if (row.use.cpu_ns)
        add_rank(decoded->builder.profile, row, decoded->options.keeps_rows);
}

static void merge(nl_profile *out, const nl_source *a, const nl_source *b)
{
    static const nl_cores none;
    const nl_profile *sides[] = {a->profile, b->profile};
    const nl_cores *left = sides[0]->cores.count ? sides[0]->cores.items : &none;
    const nl_cores *right = sides[1]->cores.count ? sides[1]->cores.items : &none;
    nl_cores both = {.rank_count = left->rank_count + right->rank_count,
                     .cpu = nl_stat_merge(&left->cpu, left->rank_count, &right->cpu, right->rank_count),
                     .queue = nl_stat_merge(&left->queue, left->rank_count, &right->queue, right->rank_count),
                     .blocked_ns = left->blocked_ns + right->blocked_ns};
    if (both.rank_count)
        NL_APPEND(&out->cores, both);
    for (int side = 0; side < 2; side++)
        NL_EACH (const nl_core_row, row, sides[side]->core_rows.items, sides[side]->core_rows.count)
            NL_APPEND(&out->core_rows, *row);
    nl_sort(out->core_rows.items, out->core_rows.count, sizeof(nl_core_row), nl_compare_indices); /* by its rank */
}

static void cut(nl_profile *out, const nl_source *source, int32_t rank)
{
    NL_EACH (const nl_core_row, row, source->profile->core_rows.items, source->profile->core_rows.count)
        if (row->rank == rank)
            add_rank(out, *row, true);
}

static void drop(nl_profile *profile, nl_ranks ranks)
{
    NL_KEEP(nl_core_row, row, &profile->core_rows, !nl_ranks_has(ranks, row->rank));
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_cores, cores, profile->cores.items, profile->cores.count) {
        NL_MOVE_EXTREMES(plan, cores->cpu);
        NL_MOVE_EXTREMES(plan, cores->queue);
    }
    NL_EACH (nl_core_row, row, profile->core_rows.items, profile->core_rows.count)
        nl_move_rank(plan, &row->rank);
}

static void write_xml(nl_xml *xml, const nl_profile *profile)
{
    if (!profile->cores.count)
        return;
    nl_xml_start(xml, "cores");
    nl_xml_integer_attribute(xml, "count", profile->cores.items->rank_count);
    nl_xml_stat(xml, "cpu", &profile->cores.items->cpu);
    nl_xml_stat(xml, "queue", &profile->cores.items->queue);
    NL_EACH (const nl_core_row, row, profile->core_rows.items, profile->core_rows.count) {
        nl_xml_next_group(xml);
        nl_xml_add_integer(xml, (uint32_t)row->rank);
        nl_xml_add_integer(xml, row->use.cpu_ns);
        nl_xml_add_integer(xml, row->use.queue_ns);
    }
    if (profile->core_rows.count)
        nl_xml_figures(xml, "values");
    nl_xml_add_integer(xml, profile->cores.items->blocked_ns);
    NL_EACH (const nl_core_row, row, profile->core_rows.items, profile->core_rows.count)
        nl_xml_add_integer(xml, row->use.blocked_ns);
    nl_xml_figures(xml, "blocked");
    nl_xml_end(xml);
}

/* Of all ranks, and then of each row. */
static void read_blocked(nl_values values)
{
    nl_profile *profile = values.xml->profile;
    profile->cores.items->blocked_ns = nl_values_integer(&values, NL_MOST_IN_SUM);
    NL_EACH (nl_core_row, row, profile->core_rows.items, profile->core_rows.count)
        row->use.blocked_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    nl_values_end(&values);
}

static bool read_cores(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_cores cores = {.rank_count = (uint32_t)nl_values_one(xml, "count", profile->about.rank_count)};
    cores.cpu = nl_values_stat(nl_values_of(xml, "cpu"));
    cores.queue = nl_values_stat(nl_values_of(xml, "queue"));
    if (profile->cores.count || !cores.rank_count)
        return nl_input_refuse(xml->input, "the run may have one <cores>, of at least one rank");
    NL_APPEND(&profile->cores, cores);
    nl_values values = nl_values_if_any(xml, "values");
    for (bool has_group = values.at; has_group; has_group = nl_values_next_group(&values)) {
        nl_core_row row = {.rank = (int32_t)nl_values_integer(&values, NL_MAX_RANKS - 1)};
        row.use.cpu_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        row.use.queue_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        if (profile->core_rows.count && profile->core_rows.items[profile->core_rows.count - 1].rank >= row.rank)
            nl_values_refuse(&values);
        NL_APPEND(&profile->core_rows, row);
    }
    if (profile->cores.count && (values = nl_values_if_any(xml, "blocked")).at)
        read_blocked(values);
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "run", .name = "cores", .start = read_cores}, {0}};

const nl_run_table nl_cores_table = {.snapshot = snapshot,
                                     .merge = merge,
                                     .cut = cut,
                                     .drop = drop,
                                     .renumber = renumber,
                                     .write = write_xml,
                                     .elements = elements};

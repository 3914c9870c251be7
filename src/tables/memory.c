#include "tables/memory.h"

#include <string.h>

#include "tables/metadata.h"
#include "tables/table.h"

static bool is_larger(const nl_rank_memory *a, const nl_rank_memory *b)
{
    return a->peak_bytes != b->peak_bytes ? a->peak_bytes > b->peak_bytes : a->rank < b->rank;
}

const nl_host_memory *nl_host_of_largest_rank(const nl_profile *profile)
{
    const nl_host_memory *found = NULL;
    NL_EACH (const nl_host_memory, host, profile->host_memory.items, profile->host_memory.count)
        found = !found || is_larger(&host->largest, &found->largest) ? host : found;
    return found;
}

/* `from` names its host. */
static void add_rank(nl_profile *out, const nl_profile *from, nl_rank_memory row, bool is_kept)
{
    const nl_metadata *named = nl_metadata_find(from, NL_META_HOST, row.rank);
    nl_host_memory host = {.rank_count = 1, .sum_bytes = row.peak_bytes, .largest = row};
    host.name =
        named && from == out ? named->subject : nl_profile_add_text(out, named ? nl_text_of(from, named->subject) : "");
    NL_APPEND(&out->host_memory, host);
    if (is_kept)
        NL_APPEND(&out->rank_memory, row);
}

static uint64_t ns_since_start(const nl_decoded *decoded, uint64_t ticks)
{
    uint64_t run_ns = decoded->thread_times.count ? decoded->thread_times.items->time_ns : 0;
    uint64_t age_ns = nl_decoded_ns(decoded, nl_ticks_between(ticks, decoded->recording->now_ticks));
    return ticks ? nl_ticks_between(age_ns, run_ns) : 0;
}

static void snapshot(nl_decoded *decoded)
{
    const nl_memory_use *use = &decoded->recording->memory_use;
    nl_rank_memory row = {.rank = decoded->options.rank,
                          .peak_bytes = use->peak_bytes,
                          .peak_ns = ns_since_start(decoded, use->peak_ticks),
                          .limit_bytes = use->limit_bytes,
                          .heap_bytes = decoded->heap.peak_bytes,
                          .heap_ns = ns_since_start(decoded, decoded->heap.peak_ticks),
                          .exact_from_bytes = decoded->heap.period_bytes};
    if (row.peak_bytes)
        add_rank(decoded->builder.profile, decoded->builder.profile, row, decoded->options.keeps_rows);
}

/* Hosts come in order, so the same one can only be the last. */
static void add_host(nl_profile *out, const char *name, nl_host_memory host)
{
    nl_host_memory *last = out->host_memory.count ? &out->host_memory.items[out->host_memory.count - 1] : NULL;
    if (last && !out->text.failed && strcmp(nl_text_of(out, last->name), name) == 0) {
        last->rank_count += host.rank_count;
        last->sum_bytes += host.sum_bytes;
        last->largest = is_larger(&host.largest, &last->largest) ? host.largest : last->largest;
        return;
    }
    host.name = nl_profile_add_text(out, name);
    NL_APPEND(&out->host_memory, host);
}

/* NULL past the last. */
static const char *name_at(const nl_profile *profile, uint32_t position)
{
    return position < profile->host_memory.count ? nl_text_of(profile, profile->host_memory.items[position].name)
                                                 : NULL;
}

static void merge(nl_profile *out, const nl_source *a, const nl_source *b)
{
    const nl_profile *sides[] = {a->profile, b->profile};
    for (uint32_t next[2] = {0}; name_at(sides[0], next[0]) || name_at(sides[1], next[1]);) {
        const char *names[] = {name_at(sides[0], next[0]), name_at(sides[1], next[1])};
        int side = !names[0] || (names[1] && strcmp(names[1], names[0]) < 0);
        add_host(out, names[side], sides[side]->host_memory.items[next[side]++]);
    }
    for (int side = 0; side < 2; side++)
        NL_EACH (const nl_rank_memory, row, sides[side]->rank_memory.items, sides[side]->rank_memory.count)
            NL_APPEND(&out->rank_memory, *row);
    nl_sort(out->rank_memory.items, out->rank_memory.count, sizeof(nl_rank_memory), nl_compare_indices); /* by rank */
}

static void cut(nl_profile *out, const nl_source *source, int32_t rank)
{
    NL_EACH (const nl_rank_memory, row, source->profile->rank_memory.items, source->profile->rank_memory.count)
        if (row->rank == rank)
            add_rank(out, source->profile, *row, true);
}

static void drop(nl_profile *profile, nl_ranks ranks)
{
    NL_KEEP(nl_rank_memory, row, &profile->rank_memory, !nl_ranks_has(ranks, row->rank));
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_rank_memory, row, profile->rank_memory.items, profile->rank_memory.count)
        nl_move_rank(plan, &row->rank);
    NL_EACH (nl_host_memory, host, profile->host_memory.items, profile->host_memory.count)
        nl_move_rank(plan, &host->largest.rank);
}

static void add_row_figures(nl_xml *xml, const nl_rank_memory *row)
{
    const uint64_t figures[] = {(uint32_t)row->rank, row->peak_bytes, row->peak_ns,         row->limit_bytes,
                                row->heap_bytes,     row->heap_ns,    row->exact_from_bytes};
    nl_xml_next_group(xml);
    for (size_t i = 0; i < NL_COUNT(figures); i++)
        nl_xml_add_integer(xml, figures[i]);
}

static void write_xml(nl_xml *xml, const nl_profile *profile)
{
    if (!profile->host_memory.count)
        return;
    nl_xml_start(xml, "memory");
    NL_EACH (const nl_rank_memory, row, profile->rank_memory.items, profile->rank_memory.count)
        add_row_figures(xml, row);
    if (profile->rank_memory.count)
        nl_xml_figures(xml, "values");
    NL_EACH (const nl_host_memory, host, profile->host_memory.items, profile->host_memory.count) {
        nl_xml_start(xml, "host");
        nl_xml_text_attribute(xml, "name", nl_text_of(profile, host->name));
        nl_xml_integer_attribute(xml, "count", host->rank_count);
        nl_xml_integer_attribute(xml, "sum", host->sum_bytes);
        add_row_figures(xml, &host->largest);
        nl_xml_figures(xml, "largest");
        nl_xml_end(xml);
    }
    nl_xml_end(xml);
}

static nl_rank_memory read_row(nl_values *values)
{
    nl_rank_memory row = {.rank = (int32_t)nl_values_integer(values, NL_MAX_RANKS - 1)};
    uint64_t *figures[] = {&row.peak_bytes, &row.peak_ns, &row.limit_bytes,
                           &row.heap_bytes, &row.heap_ns, &row.exact_from_bytes};
    for (size_t i = 0; i < NL_COUNT(figures); i++)
        *figures[i] = (uint64_t)nl_values_integer(values, UINT64_MAX);
    return row;
}

static bool read_memory(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_values values = nl_values_if_any(xml, "values");
    for (bool has_group = values.at; has_group; has_group = nl_values_next_group(&values)) {
        nl_rank_memory row = read_row(&values);
        if (profile->rank_memory.count && profile->rank_memory.items[profile->rank_memory.count - 1].rank >= row.rank)
            nl_values_refuse(&values);
        NL_APPEND(&profile->rank_memory, row);
    }
    return !nl_values_failed(xml);
}

static bool read_host(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_host_memory host = {.rank_count = (uint32_t)nl_values_one(xml, "count", profile->about.rank_count)};
    host.sum_bytes = (uint64_t)nl_values_one(xml, "sum", UINT64_MAX);
    nl_values values = nl_values_of(xml, "largest");
    host.largest = read_row(&values);
    nl_values_end(&values);
    const char *name = nl_values_text(xml, "name", 0);
    const char *previous = profile->text.failed ? NULL : name_at(profile, profile->host_memory.count - 1);
    if (!nl_values_failed(xml) && (!host.rank_count || (previous && strcmp(previous, name) >= 0)))
        return nl_input_refuse(xml->input, "the hosts of <memory> must be in order, and each have a rank");
    add_host(profile, name, host);
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "run", .name = "memory", .start = read_memory},
                                      {.parent = "memory", .name = "host", .start = read_host},
                                      {0}};

const nl_run_table nl_memory_table = {.snapshot = snapshot,
                                      .merge = merge,
                                      .cut = cut,
                                      .drop = drop,
                                      .renumber = renumber,
                                      .write = write_xml,
                                      .elements = elements};

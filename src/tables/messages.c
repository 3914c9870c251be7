#include "tables/messages.h"

#include "tables/table.h"

enum { FLOWS_PER_ELEMENT = 4096 }; /* keeps an attribute far below the size that parsers refuse */

static int compare_flows(const void *left, const void *right)
{
    const nl_flow *a = left, *b = right;
    return a->from != b->from ? NL_COMPARE(a->from, b->from) : NL_COMPARE(a->to, b->to);
}

/* Sorts them, and joins those of one pair. */
static void tidy(nl_flows *flows)
{
    nl_sort(flows->items, flows->count, sizeof(nl_flow), compare_flows);
    uint32_t kept = 0;
    NL_EACH (const nl_flow, flow, flows->items, flows->count) {
        if (kept && compare_flows(&flows->items[kept - 1], flow) == 0) {
            flows->items[kept - 1].messages += flow->messages;
            flows->items[kept - 1].bytes += flow->bytes;
        } else {
            flows->items[kept++] = *flow;
        }
    }
    flows->count = kept;
}

/* Each number of `from` loses this many bits. */
static void add_flows(nl_flows *into, const nl_flows *from, uint32_t bits)
{
    NL_EACH (const nl_flow, flow, from->items, from->count) {
        nl_flow moved = *flow;
        moved.from >>= bits;
        moved.to >>= bits;
        NL_APPEND(into, moved);
    }
}

/* The matrix holds single ranks. They become the smallest blocks that fit, whose bits are returned. */
static uint32_t make_blocks(nl_flows *matrix)
{
    uint32_t bits = 0;
    NL_EACH (const nl_flow, flow, matrix->items, matrix->count)
        while (NL_MAX(flow->from, flow->to) >> bits >= NL_MATRIX_SIDE)
            bits++;
    NL_EACH (nl_flow, flow, matrix->items, matrix->count) {
        flow->from >>= bits;
        flow->to >>= bits;
    }
    tidy(matrix);
    return bits;
}

/* From the flows of a profile of one rank. */
static void finish_rank(nl_profile *profile, int32_t rank)
{
    add_flows(&profile->matrix, &profile->flows, 0);
    nl_exchange own = {
        .block_bits = make_blocks(&profile->matrix), .senders = 1, .peers = nl_stat_of(profile->flows.count, rank)};
    if (profile->flows.count)
        NL_APPEND(&profile->exchange, own);
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    for (nl_entries each = {.kind = NL_PEERS}; nl_decoded_next(decoded, &each);) {
        const nl_recorded_peer *peer = each.entry;
        nl_flow flow = {.from = decoded->options.rank,
                        .to = (int32_t)((peer->key >> 32) % NL_MAX_RANKS),
                        .messages = nl_atomic_load(&peer->messages),
                        .bytes = nl_atomic_load(&peer->bytes)};
        if (flow.messages)
            NL_APPEND(&profile->flows, flow);
    }
    tidy(&profile->flows);
    finish_rank(profile, decoded->options.rank);
    if (!decoded->options.keeps_rows)
        profile->flows.count = 0;
}

static const nl_exchange *exchange_of(const nl_profile *profile)
{
    static const nl_exchange none;
    return profile->exchange.count ? profile->exchange.items : &none;
}

static void merge(nl_profile *out, const nl_source *a, const nl_source *b)
{
    const nl_exchange *left = exchange_of(a->profile), *right = exchange_of(b->profile);
    nl_exchange both = {.block_bits = NL_MAX(left->block_bits, right->block_bits),
                        .senders = left->senders + right->senders,
                        .peers = nl_stat_merge(&left->peers, left->senders, &right->peers, right->senders)};
    if (!both.senders)
        return;
    NL_APPEND(&out->exchange, both);
    add_flows(&out->matrix, &a->profile->matrix, both.block_bits - left->block_bits);
    add_flows(&out->matrix, &b->profile->matrix, both.block_bits - right->block_bits);
    tidy(&out->matrix);
    add_flows(&out->flows, &a->profile->flows, 0);
    add_flows(&out->flows, &b->profile->flows, 0);
    tidy(&out->flows);
}

static void cut(nl_profile *out, const nl_source *source, int32_t rank)
{
    NL_EACH (const nl_flow, flow, source->profile->flows.items, source->profile->flows.count)
        if (flow->from == rank)
            NL_APPEND(&out->flows, *flow);
    finish_rank(out, rank);
}

static void drop(nl_profile *profile, nl_ranks ranks)
{
    NL_KEEP(nl_flow, flow, &profile->flows, !nl_ranks_has(ranks, flow->from));
}

static void move_flows(nl_flows *flows, uint32_t bits, const nl_numbering *plan)
{
    NL_KEEP(nl_flow, flow, flows, bits || nl_ranks_has(plan->covered, flow->to));
    NL_EACH (nl_flow, flow, flows->items, flows->count) {
        flow->from <<= bits;
        flow->to <<= bits;
        nl_move_rank(plan, &flow->from);
        nl_move_rank(plan, &flow->to);
    }
    tidy(flows);
}

/* A block goes where its first rank does. A receiver that the profile does not cover gets no number. */
static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_exchange, exchange, profile->exchange.items, profile->exchange.count) {
        NL_MOVE_EXTREMES(plan, exchange->peers);
        move_flows(&profile->flows, 0, plan);
        move_flows(&profile->matrix, exchange->block_bits, plan);
        exchange->block_bits = make_blocks(&profile->matrix);
    }
}

/* An element of exact flows is of one sender. */
static void write_flows(nl_xml *xml, const nl_flows *flows, bool is_matrix)
{
    for (uint32_t next = 0; next < flows->count;) {
        const nl_flow *first = &flows->items[next];
        nl_xml_start(xml, is_matrix ? "matrix" : "sent");
        if (!is_matrix)
            nl_xml_integer_attribute(xml, "from", (uint32_t)first->from);
        for (uint32_t end = NL_MIN(next + FLOWS_PER_ELEMENT, flows->count);
             next < end && (is_matrix || flows->items[next].from == first->from); next++) {
            const nl_flow *flow = &flows->items[next];
            nl_xml_next_group(xml);
            if (is_matrix)
                nl_xml_add_integer(xml, (uint32_t)flow->from);
            nl_xml_add_integer(xml, (uint32_t)flow->to);
            nl_xml_add_integer(xml, flow->messages);
            nl_xml_add_integer(xml, flow->bytes);
        }
        nl_xml_figures(xml, "values");
        nl_xml_end(xml);
    }
}

static void write_xml(nl_xml *xml, const nl_profile *profile)
{
    NL_EACH (const nl_exchange, exchange, profile->exchange.items, profile->exchange.count) {
        nl_xml_start(xml, "messages");
        nl_xml_integer_attribute(xml, "block", 1u << exchange->block_bits);
        nl_xml_integer_attribute(xml, "count", exchange->senders);
        nl_xml_stat(xml, "peers", &exchange->peers);
        write_flows(xml, &profile->matrix, true);
        write_flows(xml, &profile->flows, false);
        nl_xml_end(xml);
    }
}

static bool read_messages(nl_xml_input *xml)
{
    uint64_t block = (uint64_t)nl_values_one(xml, "block", NL_MAX_RANKS / NL_MATRIX_SIDE);
    nl_exchange exchange = {.block_bits = block ? nl_size_bin(block) - 1 : 0,
                            .senders = (uint32_t)nl_values_one(xml, "count", xml->profile->about.rank_count)};
    exchange.peers = nl_values_stat(nl_values_of(xml, "peers"));
    if (xml->profile->exchange.count || !exchange.senders || block != 1u << exchange.block_bits)
        return nl_input_refuse(xml->input,
                               "the run may have one <messages>, with a sender, and a block that is a power of 2");
    NL_APPEND(&xml->profile->exchange, exchange);
    return !nl_values_failed(xml);
}

static bool read_flows(nl_xml_input *xml)
{
    bool is_matrix = xml->element->tag;
    nl_flows *flows = is_matrix ? &xml->profile->matrix : &xml->profile->flows;
    uint32_t most = (is_matrix ? NL_MATRIX_SIDE : NL_MAX_RANKS) - 1;
    nl_flow flow = {.from = is_matrix ? 0 : (int32_t)nl_values_one(xml, "from", most)};
    nl_values values = nl_values_of(xml, "values");
    do {
        if (is_matrix)
            flow.from = (int32_t)nl_values_integer(&values, most);
        flow.to = (int32_t)nl_values_integer(&values, most);
        flow.messages = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        flow.bytes = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        if (flows->count && compare_flows(&flows->items[flows->count - 1], &flow) >= 0)
            nl_values_refuse(&values);
        NL_APPEND(flows, flow);
    } while (nl_values_next_group(&values));
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {
    {.parent = "run", .name = "messages", .start = read_messages},
    {.parent = "messages", .name = "matrix", .start = read_flows, .tag = true},
    {.parent = "messages", .name = "sent", .start = read_flows},
    {0},
};

const nl_run_table nl_messages_table = {.snapshot = snapshot,
                                        .merge = merge,
                                        .cut = cut,
                                        .drop = drop,
                                        .renumber = renumber,
                                        .write = write_xml,
                                        .elements = elements};

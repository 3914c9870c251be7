#include "tables/steps.h"

#include "tables/later_words.h"
#include "tables/table.h"

enum { MOST_CHILDREN = 32 }; /* over all ranks; the first by name stay, whatever the order of merging */

/* Its bins start as zero. NULL if out of memory. */
static nl_steps *start_steps(nl_profile *profile, nl_node *node, uint64_t count)
{
    nl_steps steps = {.count = count};
    for (uint32_t i = 0; i < nl_step_bin_count(count); i++)
        NL_APPEND_TO(&steps.bins, &profile->step_bins, (nl_step_bin){0});
    if (profile->step_bins.failed)
        return NULL;
    NL_APPEND_TO(&node->steps, &profile->steps, steps);
    return profile->steps.failed ? NULL : &profile->steps.items[node->steps.first];
}

/* Its times, which start as zero. NULL if out of memory. */
static nl_u128 *add_child(nl_profile *profile, nl_steps *steps, uint32_t name)
{
    nl_step_child child = {.name = name};
    for (uint32_t i = 0; i < steps->bins.count; i++)
        NL_APPEND_TO(&child.times, &profile->step_times, 0);
    if (profile->step_times.failed)
        return NULL;
    NL_APPEND_TO(&steps->children, &profile->step_children, child);
    return &profile->step_times.items[child.times.first];
}

/* Of two steps that are as long, the earlier counts, and then the lower rank's. */
static void add_bin(nl_step_bin *into, nl_step_bin part)
{
    int order = NL_COMPARE(part.max_ns, into->max_ns);
    order = order ? order : NL_COMPARE(into->max_step, part.max_step);
    order = order ? order : NL_COMPARE(into->max_rank, part.max_rank);
    nl_step_bin sum = part.passes && (!into->passes || order > 0) ? part : *into;
    sum.passes = into->passes + part.passes;
    sum.time_ns = into->time_ns + part.time_ns;
    *into = sum;
}

/* A step that is under way counts up to now. */
static void add_recorded_bins(nl_decoded *decoded, const nl_steps *steps, const nl_recorded_steps *recorded)
{
    uint64_t width = UINT64_C(1) << nl_step_bin_bits(steps->count), began = nl_atomic_load(&recorded->began);
    nl_step_bin *bins = &decoded->builder.profile->step_bins.items[steps->bins.first];
    for (uint32_t i = 0; i < steps->bins.count; i++) {
        const struct nl_recorded_bin *bin = &recorded->bins[i];
        uint64_t max_step = nl_atomic_load(&bin->max_step);
        bins[i] = (nl_step_bin){.passes = NL_MIN(width, steps->count - i * width),
                                .time_ns = nl_decoded_ns(decoded, nl_atomic_load(&bin->ticks)),
                                .max_ns = nl_decoded_ns(decoded, nl_atomic_load(&bin->max_ticks)),
                                .max_step = max_step / width == i && max_step < steps->count ? max_step : i * width,
                                .max_rank = decoded->options.rank};
    }
    if (began == NL_CLOSED)
        return;
    nl_step_bin *last = &bins[steps->bins.count - 1];
    uint64_t ns = nl_decoded_ns(decoded, nl_ticks_between(began, decoded->recording->now_ticks));
    last->time_ns += ns;
    if (ns > last->max_ns) {
        last->max_ns = ns;
        last->max_step = steps->count - 1;
    }
}

static void add_recorded_children(nl_decoded *decoded, nl_steps *steps, const nl_recorded_steps *recorded)
{
    for (int slot = 0; slot < NL_MAX_STEP_CHILDREN && nl_atomic_load(&recorded->children[slot]); slot++) {
        uint32_t name = nl_name_table_name(&decoded->name_table, nl_atomic_load(&recorded->children[slot]));
        nl_u128 *times = name == NL_NONE ? NULL : add_child(decoded->builder.profile, steps, name);
        for (uint32_t i = 0; times && i < steps->bins.count; i++)
            times[i] = nl_decoded_ns(decoded, nl_atomic_load(&recorded->bins[i].child_ticks[slot]));
    }
}

/* A child's time is recorded when it ends, so the last step still lacks that of a call that is open. */
static void add_open_child(nl_decoded *decoded, nl_steps *steps, const nl_open_call *call)
{
    nl_profile *profile = decoded->builder.profile;
    uint32_t name = profile->nodes.items[call->node].name;
    nl_u128 *times = NULL;
    NL_EACH_IN (nl_step_child, child, profile->step_children, steps->children)
        times = child->name == name ? &profile->step_times.items[child->times.first] : times;
    times = times ? times : add_child(profile, steps, name);
    if (times)
        times[steps->bins.count - 1] += call->age_ns;
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    const nl_block *block;
    for (uint32_t position = 0; (block = nl_decoded_next_block(decoded, NL_STEPS, &position));) {
        const nl_recorded_steps *recorded = (const void *)(block + 1);
        uint32_t index = nl_decoded_main_node(decoded, (uint32_t)(recorded->key >> 32));
        bool is_current = nl_decoded_is_current(decoded, block); /* first, or the count may be from before a reset */
        uint64_t count = nl_atomic_load(&recorded->count) & INT64_MAX;
        if (index == NL_NONE || !count || !is_current)
            continue;
        nl_node *node = &profile->nodes.items[index];
        if (node->steps.count && nl_node_steps(profile, node)->count >= count) /* from another line of its caller */
            continue;
        node->steps = (nl_span){0};
        nl_steps *steps = start_steps(profile, node, count);
        if (!steps)
            return;
        add_recorded_bins(decoded, steps, recorded);
        add_recorded_children(decoded, steps, recorded);
        NL_EACH (const nl_open_call, call, decoded->open_calls.items, decoded->open_calls.count)
            if (call->parent == index && nl_atomic_load(&recorded->began) != NL_CLOSED)
                add_open_child(decoded, steps, call);
    }
}

static const nl_steps *steps_of(const nl_source *source)
{
    static const nl_steps none;
    return source->node->steps.count ? nl_node_steps(source->profile, source->node) : &none;
}

static void add_child_times(nl_u128 *times, uint32_t name, uint32_t bits, const nl_source *from)
{
    const nl_steps *theirs = steps_of(from);
    uint32_t shift = bits - nl_step_bin_bits(theirs->count);
    NL_EACH_IN (nl_step_child, child, from->profile->step_children, theirs->children)
        for (uint64_t i = 0; nl_new_name(from, child->name) == name && i < child->times.count; i++)
            times[i >> shift] += from->profile->step_times.items[child->times.first + i];
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    uint64_t count = NL_MAX(steps_of(a)->count, steps_of(b)->count);
    nl_steps *steps = count ? start_steps(out, node, count) : NULL;
    if (!steps)
        return;
    uint32_t bits = nl_step_bin_bits(count), names[2 * MOST_CHILDREN], name_count = 0;
    const nl_source *sides[] = {a, b};
    for (int side = 0; side < 2; side++) {
        const nl_source *from = sides[side];
        const nl_steps *theirs = steps_of(from);
        for (uint64_t i = 0; i < theirs->bins.count; i++)
            add_bin(&out->step_bins.items[steps->bins.first + (i >> (bits - nl_step_bin_bits(theirs->count)))],
                    from->profile->step_bins.items[theirs->bins.first + i]);
        NL_EACH_IN (nl_step_child, child, from->profile->step_children, theirs->children)
            names[name_count++] = nl_new_name(from, child->name);
    }
    nl_sort(names, name_count, sizeof *names, nl_compare_indices);
    for (uint32_t i = 0; i < name_count && steps->children.count < MOST_CHILDREN; i++) {
        nl_u128 *times = i && names[i] == names[i - 1] ? NULL : add_child(out, steps, names[i]);
        for (int side = 0; times && side < 2; side++)
            add_child_times(times, names[i], bits, sides[side]);
    }
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_step_bin, bin, profile->step_bins.items, profile->step_bins.count)
        nl_move_rank(plan, &bin->max_rank);
}

static void finish(nl_profile *profile, const uint32_t *new_name)
{
    NL_EACH (nl_step_child, child, profile->step_children.items, profile->step_children.count)
        child->name = new_name[child->name];
    NL_EACH (const nl_steps, steps, profile->steps.items, profile->steps.count)
        if (steps->children.count) /* a child starts with its name */
            nl_sort(profile->step_children.items + steps->children.first, steps->children.count, sizeof(nl_step_child),
                    nl_compare_indices);
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    const nl_steps *steps = nl_node_steps(profile, node);
    if (!steps)
        return;
    nl_xml_start(xml, "steps");
    nl_xml_integer_attribute(xml, "count", steps->count);
    nl_xml_integer_attribute(xml, "width", UINT64_C(1) << nl_step_bin_bits(steps->count));
    NL_EACH_IN (nl_step_bin, bin, profile->step_bins, steps->bins) {
        const nl_u128 figures[] = {bin->passes, bin->time_ns, bin->max_ns, bin->max_step, (uint32_t)bin->max_rank};
        nl_xml_next_group(xml);
        for (size_t i = 0; i < NL_COUNT(figures); i++)
            nl_xml_add_integer(xml, figures[i]);
    }
    nl_xml_figures(xml, "values");
    NL_EACH_IN (nl_step_child, child, profile->step_children, steps->children) {
        nl_xml_start(xml, "within");
        nl_xml_name(xml, profile, child->name);
        NL_EACH_IN (nl_u128, time, profile->step_times, child->times)
            nl_xml_add_integer(xml, *time);
        nl_xml_figures(xml, "values");
        nl_xml_end(xml);
    }
    nl_xml_end(xml);
}

static bool read_steps(nl_xml_input *xml)
{
    uint64_t count = (uint64_t)nl_values_one(xml, "count", INT64_MAX);
    if (!count || nl_values_node(xml)->steps.count)
        return nl_input_refuse(xml->input, "a node may have one <steps>, of at least one step");
    const nl_steps *steps = start_steps(xml->profile, nl_values_node(xml), count);
    if (!steps)
        return nl_input_refuse(xml->input, "out of memory");
    nl_values values = nl_values_of(xml, "values");
    for (uint32_t i = 0; i < steps->bins.count; i++) {
        nl_step_bin *bin = &xml->profile->step_bins.items[steps->bins.first + i];
        if (i)
            nl_values_next_group(&values);
        bin->passes = nl_values_integer(&values, NL_MOST_IN_SUM);
        bin->time_ns = nl_values_integer(&values, NL_MOST_IN_SUM);
        bin->max_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        bin->max_step = (uint64_t)nl_values_integer(&values, count - 1);
        bin->max_rank = (int32_t)nl_values_integer(&values, NL_MAX_RANKS - 1);
        if (!bin->passes)
            nl_values_refuse(&values);
    }
    nl_values_end(&values);
    return !nl_values_failed(xml);
}

static bool read_child(nl_xml_input *xml)
{
    nl_steps *steps = &xml->profile->steps.items[xml->profile->steps.count - 1];
    if (steps->children.count == MOST_CHILDREN)
        return nl_input_refuse(xml->input, "<steps> may hold %d children", MOST_CHILDREN);
    uint32_t name = nl_values_name(xml);
    nl_u128 *times = name == NL_NONE ? NULL : add_child(xml->profile, steps, name);
    if (!times)
        return nl_input_refuse(xml->input, "out of memory");
    nl_values values = nl_values_of(xml, "values");
    for (uint32_t i = 0; i < steps->bins.count; i++)
        times[i] = nl_values_integer(&values, NL_MOST_IN_SUM);
    nl_values_end(&values);
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {
    {.parent = "node", .name = "steps", .start = read_steps},
    {.parent = "steps", .name = "within", .start = read_child},
    {0},
};

/* No `fold`, since the table of loops marks a sum's steps as unknown, and no `cut`, since steps are not kept by rank.
 */
const nl_node_table nl_steps_table = {.snapshot = snapshot,
                                      .merge = merge,
                                      .renumber = renumber,
                                      .finish = finish,
                                      .write = write_xml,
                                      .elements = elements};

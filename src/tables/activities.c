#include "tables/activities.h"

#include "tables/metadata.h"
#include "tables/rows.h"
#include "tables/table.h"

enum { TIMES_PER_ELEMENT = 1024 }; /* keeps an attribute far below the size that parsers refuse */

bool nl_profile_has_wall_samples(const nl_profile *profile)
{
    return nl_metadata_find(profile, NL_META_SAMPLED, -1);
}

static nl_u128 self_ns_of(const nl_profile *profile, const nl_node *node, int32_t rank)
{
    if (rank == NL_ALL_RANKS)
        return node->over_ranks[NL_SELF].sum;
    uint32_t row = nl_main_row(profile, node, rank);
    return row == NL_NONE ? 0 : profile->rows.items[row].self_ns;
}

nl_activity_sums nl_self_by_activity(const nl_profile *profile, uint32_t index, int32_t rank)
{
    const nl_node *node = &profile->nodes.items[index];
    nl_activity_sums sums = {0};
    nl_u128 rest_ns = self_ns_of(profile, node, rank);
    NL_EACH_IN (nl_activity_time, time, profile->activities, node->activities) {
        nl_u128 ns = time->rank == rank ? NL_MIN(time->ns, rest_ns) : 0;
        sums.ns[time->activity] += ns;
        rest_ns -= ns;
    }
    sums.ns[nl_node_activity(profile, index)] += rest_ns;
    return sums;
}

static int compare_times(const void *left, const void *right)
{
    const nl_activity_time *a = left, *b = right;
    return a->rank != b->rank ? NL_COMPARE(a->rank, b->rank) : NL_COMPARE(a->activity, b->activity);
}

static void add(nl_profile *out, nl_node *node, int32_t rank, nl_activity activity, nl_u128 ns)
{
    nl_activity_time time = {.rank = rank, .activity = activity, .ns = ns};
    if (ns)
        NL_APPEND_TO(&node->activities, &out->activities, time);
}

/* Sorts a node's times, which end the array, and joins the parts of each. */
static void tidy(nl_profile *out, nl_node *node)
{
    if (node->activities.count < 2)
        return;
    nl_activity_time *times = out->activities.items + node->activities.first, *last = times;
    nl_sort(times, node->activities.count, sizeof *times, compare_times);
    NL_EACH (const nl_activity_time, next, times + 1, node->activities.count - 1) {
        if (compare_times(last, next) == 0)
            last->ns += next->ns;
        else
            *++last = *next;
    }
    node->activities.count = (uint32_t)(last - times) + 1;
    out->activities.count = node->activities.first + node->activities.count;
}

/* Without samples, the main thread's waits in the regions that it started are known from its own timing of them. */
static void add_waits_in_teams(nl_decoded *decoded)
{
    for (nl_entries each = {.kind = NL_TEAMS}; nl_decoded_next(decoded, &each) && each.thread == 0;) {
        const nl_recorded_team *team = each.entry;
        nl_sampled_activity wait = {.node = nl_decoded_node(decoded, &each),
                                    .activity = NL_THREAD_WAIT,
                                    .ns = nl_decoded_ns(decoded, nl_atomic_load(&team->own_wait_ticks))};
        if (wait.node != NL_NONE)
            NL_APPEND(&decoded->sampled_activities, wait);
    }
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    if (!nl_profile_has_wall_samples(profile))
        add_waits_in_teams(decoded);
    nl_sampled_activity *parts = decoded->sampled_activities.items;
    uint32_t count = decoded->sampled_activities.count;
    nl_sort(parts, count, sizeof *parts, nl_compare_indices); /* by its node */
    for (uint32_t i = 0; i < count; i++) {
        nl_node *node = &profile->nodes.items[parts[i].node];
        add(profile, node, NL_ALL_RANKS, parts[i].activity, parts[i].ns);
        if (decoded->options.keeps_rows)
            add(profile, node, decoded->options.rank, parts[i].activity, parts[i].ns);
        if (i + 1 == count || parts[i + 1].node != parts[i].node)
            tidy(profile, node);
    }
    profile->activities.failed |= decoded->sampled_activities.failed;
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    const nl_source *sides[] = {a, b};
    for (int side = 0; side < 2; side++)
        NL_EACH_IN (nl_activity_time, time, sides[side]->profile->activities, sides[side]->node->activities)
            add(out, node, time->rank, time->activity, time->ns);
    tidy(out, node);
}

/* What the names of these nodes said has to be stored, since the one that takes their place may say otherwise. */
static void gather(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *nodes)
{
    nl_activity implied = nl_node_activity(out, (uint32_t)(node - out->nodes.items));
    node->activities = (nl_span){0};
    NL_EACH (const uint32_t, index, nodes->items, nodes->count) {
        const nl_node *part = &from->nodes.items[*index];
        NL_EACH_IN (nl_activity_time, time, from->activities, part->activities)
            add(out, node, time->rank, time->activity, time->ns);
        nl_activity own = nl_node_activity(from, *index);
        if (own == implied)
            continue;
        add(out, node, NL_ALL_RANKS, own, nl_self_by_activity(from, *index, NL_ALL_RANKS).ns[own]);
        NL_EACH_IN (nl_row, row, from->rows, part->rows)
            add(out, node, row->rank, own, row->thread ? 0 : nl_self_by_activity(from, *index, row->rank).ns[own]);
    }
    tidy(out, node);
}

static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    NL_EACH_IN (nl_activity_time, time, source->profile->activities, source->node->activities) {
        add(out, node, NL_ALL_RANKS, time->activity, time->rank == rank ? time->ns : 0);
        add(out, node, rank, time->activity, time->rank == rank ? time->ns : 0);
    }
    tidy(out, node);
}

static void drop(nl_profile *profile, nl_ranks ranks)
{
    if (!profile->activities.count)
        return;
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count)
        NL_KEEP_IN(nl_activity_time, time, profile->activities, &node->activities,
                   time->rank == NL_ALL_RANKS || !nl_ranks_has(ranks, time->rank));
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_activity_time, time, profile->activities.items, profile->activities.count)
        if (time->rank != NL_ALL_RANKS)
            nl_move_rank(plan, &time->rank);
}

/* A rank is written with 1 added, so that no number is negative. */
static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    for (uint32_t done = 0; done < node->activities.count; done += TIMES_PER_ELEMENT) {
        nl_span times = {.first = node->activities.first + done,
                         .count = NL_MIN(node->activities.count - done, TIMES_PER_ELEMENT)};
        nl_xml_start(xml, "activities");
        NL_EACH_IN (nl_activity_time, time, profile->activities, times) {
            nl_xml_next_group(xml);
            nl_xml_add_integer(xml, (uint32_t)(time->rank + 1));
            nl_xml_add_integer(xml, time->activity);
            nl_xml_add_integer(xml, time->ns);
        }
        nl_xml_figures(xml, "values");
        nl_xml_end(xml);
    }
}

static bool read_activities(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_node *node = nl_values_node(xml);
    nl_values values = nl_values_of(xml, "values");
    do {
        nl_activity_time time = {.rank = (int32_t)nl_values_integer(&values, NL_MAX_RANKS) - 1};
        time.activity = (uint32_t)nl_values_integer(&values, NL_ACTIVITIES - 1);
        time.ns = nl_values_integer(&values, NL_MOST_IN_SUM);
        if (node->activities.count &&
            compare_times(&profile->activities.items[profile->activities.count - 1], &time) >= 0)
            nl_values_refuse(&values);
        NL_APPEND_TO(&node->activities, &profile->activities, time);
    } while (nl_values_next_group(&values));
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "node", .name = "activities", .start = read_activities}, {0}};

const nl_node_table nl_activities_table = {.snapshot = snapshot,
                                           .merge = merge,
                                           .gather = gather,
                                           .cut = cut,
                                           .drop = drop,
                                           .renumber = renumber,
                                           .write = write_xml,
                                           .elements = elements};

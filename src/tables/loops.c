#include "tables/loops.h"

#include <stdlib.h>

#include "tables/later_words.h"
#include "tables/table.h"

enum { MOST_ROUTES = 256 }; /* of one loop, over all ranks and threads */

/* But not its routes. */
static void add_totals(nl_loop *into, const nl_loop *from)
{
    into->pass_min_ns = into->passes ? NL_MIN(into->pass_min_ns, from->pass_min_ns) : from->pass_min_ns;
    into->pass_max_ns = NL_MAX(into->pass_max_ns, from->pass_max_ns);
    into->most_passes = NL_MAX(into->most_passes, from->most_passes);
    into->passes += from->passes;
    into->time_ns += from->time_ns;
}

static int compare_routes(const void *left, const void *right, void *context)
{
    const uint32_t *names = ((const nl_profile *)context)->route_names.items;
    nl_span a = ((const nl_route *)left)->children, b = ((const nl_route *)right)->children;
    int order = NL_COMPARE(a.count, b.count);
    for (uint32_t i = 0; !order && i < a.count; i++)
        order = NL_COMPARE(names[a.first + i], names[b.first + i]);
    return order;
}

/* Sorts the routes, shortest first, and joins equal ones. Past the cap, the first in that order stay, a choice that
 * does not depend on the order of merging. */
static void tidy(nl_profile *profile, nl_loop *loop)
{
    if (!loop->routes.count)
        return;
    nl_route *routes = profile->routes.items + loop->routes.first;
    NL_EACH (const nl_route, route, routes, loop->routes.count)
        if (route->children.count)
            nl_sort(profile->route_names.items + route->children.first, route->children.count, sizeof(uint32_t),
                    nl_compare_indices);
    qsort_r(routes, loop->routes.count, sizeof *routes, compare_routes, profile);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < loop->routes.count; i++) {
        if (compare_routes(&routes[kept - 1], &routes[i], profile) == 0)
            routes[kept - 1].passes += routes[i].passes;
        else if (kept < MOST_ROUTES)
            routes[kept++] = routes[i];
    }
    loop->routes.count = kept;
}

static void add_recorded_route(nl_decoded *decoded, nl_loop *loop, const nl_recorded_loop *recorded, uint64_t bits,
                               uint64_t passes)
{
    nl_profile *profile = decoded->builder.profile;
    nl_route route = {.passes = passes};
    for (int bit = 0; bit <= NL_MAX_LOOP_CHILDREN; bit++) {
        if (!(bits >> bit & 1))
            continue;
        uint32_t name = nl_name_table_name(&decoded->name_table, nl_atomic_load(&recorded->children[bit]));
        if (name == NL_NONE) /* a child past the cap */
            return;
        NL_APPEND_TO(&route.children, &profile->route_names, name);
    }
    if (passes)
        NL_APPEND_TO(&loop->routes, &profile->routes, route);
}

static void add_recorded(nl_decoded *decoded, nl_loop *loop, const nl_recorded_loop *recorded)
{
    uint64_t passes = atomic_load_explicit(&recorded->passes, memory_order_acquire);
    uint64_t in_call = nl_atomic_load(&recorded->passes_in_call);
    nl_loop done = {.passes = passes,
                    .time_ns = nl_decoded_ns(decoded, nl_atomic_load(&recorded->ticks)),
                    .most_passes = NL_MAX(in_call, nl_atomic_load(&recorded->most_passes)),
                    .pass_min_ns = nl_decoded_ns(decoded, nl_atomic_load(&recorded->min_ticks)),
                    .pass_max_ns = nl_decoded_ns(decoded, nl_atomic_load(&recorded->max_ticks))};
    if (passes)
        add_totals(loop, &done);
    for (int i = 0; i < NL_MAX_LOOP_ROUTES && passes; i++) {
        uint64_t taken = atomic_load_explicit(&recorded->routes[i].passes, memory_order_acquire);
        taken = NL_MIN(taken, passes); /* the thread may be ahead of what we read */
        add_recorded_route(decoded, loop, recorded, nl_atomic_load(&recorded->routes[i].route), taken);
        passes -= taken;
    }
    uint64_t began = nl_atomic_load(&recorded->pass_began);
    if (began != NL_CLOSED) {
        uint64_t ns = nl_decoded_ns(decoded, nl_ticks_between(began, decoded->recording->now_ticks));
        nl_loop under_way = {.passes = 1, .time_ns = ns, .most_passes = in_call, .pass_min_ns = ns, .pass_max_ns = ns};
        add_totals(loop, &under_way);
        add_recorded_route(decoded, loop, recorded, nl_atomic_load(&recorded->pass_route), 1);
    }
}

typedef struct {
    uint32_t node; /* first, for nl_compare_indices */
    const nl_recorded_loop *recorded;
} thread_loop;

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    NL_ARRAY(thread_loop) all = {0};
    for (nl_entries each = {.kind = NL_LOOPS}; nl_decoded_next(decoded, &each);) {
        thread_loop found = {.node = nl_decoded_node(decoded, &each), .recorded = each.entry};
        if (found.node != NL_NONE)
            NL_APPEND(&all, found);
    }
    nl_sort(all.items, all.count, sizeof(thread_loop), nl_compare_indices);
    for (uint32_t next = 0; next < all.count;) {
        uint32_t node = all.items[next].node;
        nl_loop loop = {0};
        for (; next < all.count && all.items[next].node == node; next++)
            add_recorded(decoded, &loop, all.items[next].recorded);
        if (loop.passes)
            NL_APPEND_TO(&profile->nodes.items[node].loops, &profile->loops, loop);
    }
    profile->loops.failed |= all.failed;
    free(all.items);
}

static void add_source(nl_profile *out, nl_loop *loop, const nl_source *from)
{
    const nl_loop *theirs = nl_node_loop(from->profile, from->node);
    if (!theirs)
        return;
    add_totals(loop, theirs);
    NL_EACH_IN (nl_route, route, from->profile->routes, theirs->routes) {
        nl_route copy = {.passes = route->passes};
        NL_EACH_IN (uint32_t, name, from->profile->route_names, route->children)
            NL_APPEND_TO(&copy.children, &out->route_names, nl_new_name(from, *name));
        NL_APPEND_TO(&loop->routes, &out->routes, copy);
    }
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    if (!a->node->loops.count && !b->node->loops.count)
        return;
    nl_loop loop = {0};
    add_source(out, &loop, a);
    add_source(out, &loop, b);
    tidy(out, &loop);
    NL_APPEND_TO(&node->loops, &out->loops, loop);
}

static void fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden)
{
    (void)out, (void)from, (void)hidden;
    node->unknown |= NL_UNKNOWN_LOOPS;
}

/* They are not kept by rank. */
static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    (void)out, (void)rank;
    if (source->node->loops.count)
        node->unknown |= NL_UNKNOWN_LOOPS;
}

static void finish(nl_profile *profile, const uint32_t *new_name)
{
    NL_EACH (uint32_t, name, profile->route_names.items, profile->route_names.count)
        *name = new_name[*name];
    NL_EACH (nl_loop, loop, profile->loops.items, profile->loops.count)
        tidy(profile, loop);
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    const nl_loop *loop = nl_node_loop(profile, node);
    if (!loop)
        return;
    nl_xml_start(xml, "loop");
    nl_xml_integer_attribute(xml, "passes", loop->passes);
    nl_xml_integer_attribute(xml, "most-passes", loop->most_passes);
    nl_xml_add_integer(xml, loop->time_ns);
    nl_xml_add_integer(xml, loop->pass_min_ns);
    nl_xml_add_integer(xml, loop->pass_max_ns);
    nl_xml_figures(xml, "per-pass");
    NL_EACH_IN (nl_route, route, profile->routes, loop->routes) {
        nl_xml_start(xml, "route");
        nl_xml_integer_attribute(xml, "passes", route->passes);
        NL_EACH_IN (uint32_t, name, profile->route_names, route->children) {
            nl_xml_start(xml, "step");
            nl_xml_name(xml, profile, *name);
            nl_xml_end(xml);
        }
        nl_xml_end(xml);
    }
    nl_xml_end(xml);
}

static bool read_loop(nl_xml_input *xml)
{
    nl_loop loop = {.passes = nl_values_one(xml, "passes", ~(nl_u128)0)};
    loop.most_passes = (uint64_t)nl_values_one(xml, "most-passes", UINT64_MAX);
    nl_values values = nl_values_of(xml, "per-pass");
    loop.time_ns = nl_values_integer(&values, ~(nl_u128)0);
    loop.pass_min_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    loop.pass_max_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    nl_values_end(&values);
    if (!loop.passes || nl_values_node(xml)->loops.count)
        return nl_input_refuse(xml->input, "a node may have one <loop>, of at least one iteration");
    if (NL_VALUES_HAVE_ROOM(xml, loops))
        NL_APPEND_TO(&nl_values_node(xml)->loops, &xml->profile->loops, loop);
    return !nl_values_failed(xml);
}

static bool read_route(nl_xml_input *xml)
{
    nl_loop *loop = &xml->profile->loops.items[xml->profile->loops.count - 1];
    nl_route route = {.passes = nl_values_one(xml, "passes", loop->passes)};
    if (NL_VALUES_HAVE_ROOM(xml, routes))
        NL_APPEND_TO(&loop->routes, &xml->profile->routes, route);
    return !nl_values_failed(xml);
}

static bool read_child(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    uint32_t name = nl_values_name(xml);
    NL_APPEND_TO(&profile->routes.items[profile->routes.count - 1].children, &profile->route_names, name);
    return name != NL_NONE;
}

static const nl_element elements[] = {
    {.parent = "node", .name = "loop", .start = read_loop},
    {.parent = "loop", .name = "route", .start = read_route},
    {.parent = "route", .name = "step", .start = read_child},
    {0},
};

const nl_node_table nl_loops_table = {.snapshot = snapshot,
                                      .merge = merge,
                                      .fold = fold,
                                      .cut = cut,
                                      .finish = finish,
                                      .write = write_xml,
                                      .elements = elements};

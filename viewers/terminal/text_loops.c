#include <stdlib.h>

#include "profile/path.h"
#include "profile/short_name.h"
#include "tables/loops.h"
#include "viewers/options/order.h"
#include "viewers/terminal/grid.h"
#include "viewers/terminal/text.h"
#include "viewers/wording/units.h"

enum { MOST_ROUTES_SHOWN = 5 };

static void add_share(nl_string *line, nl_u128 iterations, const nl_loop *loop)
{
    double percent = 100 * (double)iterations / (double)loop->passes;
    if (percent < 1 || (percent > 99 && iterations < loop->passes))
        nl_string_add(line, percent < 1 ? "<1% " : ">99% ");
    else
        nl_string_format(line, "%.0f%% ", percent);
}

static void add_children(nl_string *line, const nl_profile *profile, const nl_route *route)
{
    const char *joiner = "";
    NL_EACH_IN (uint32_t, name, profile->route_names, route->children) {
        nl_string_add(line, joiner);
        nl_name_show(line, profile, nl_text_of(profile, profile->names.items[*name].text), 40);
        joiner = " + ";
    }
    nl_string_add(line, route->children.count ? "" : "(no events)");
}

static bool add_routes(nl_string *line, const nl_profile *profile, const nl_loop *loop)
{
    nl_weighted *routes = nl_zeroed(loop->routes.count, sizeof *routes);
    if (!routes)
        return false;
    for (uint32_t i = 0, at = loop->routes.first; i < loop->routes.count; i++, at++)
        routes[i] = (nl_weighted){.weight = (double)profile->routes.items[at].passes, .index = at};
    nl_sort_weighted(routes, loop->routes.count);
    nl_u128 rest = loop->passes;
    for (uint32_t i = 0; i < NL_MIN(loop->routes.count, MOST_ROUTES_SHOWN); i++) {
        const nl_route *route = &profile->routes.items[routes[i].index];
        nl_string_add(line, i ? ", " : "");
        add_share(line, route->passes, loop);
        add_children(line, profile, route);
        rest -= NL_MIN(rest, route->passes);
    }
    if (rest) {
        nl_string_add(line, loop->routes.count ? ", " : "");
        add_share(line, rest, loop);
        nl_string_add(line, "(other routes)");
    }
    free(routes);
    return true;
}

static bool add_loop(nl_string *lines, const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    const nl_loop *loop = nl_node_loop(profile, node);
    nl_path_describe(lines, profile, index);
    nl_string_add(lines, ": ");
    nl_string_add_integer(lines, loop->passes);
    nl_string_add(lines, loop->passes == 1 ? " iteration in all, " : " iterations in all, ");
    nl_add_count(lines, (double)loop->passes / (double)NL_MAX(node->over_ranks[NL_CALLS].sum, 1));
    nl_string_format(lines, " a call (at most %llu), each ", (unsigned long long)loop->most_passes);
    nl_add_time(lines, (double)loop->time_ns / (double)loop->passes);
    nl_string_add(lines, " (");
    nl_add_duration(lines, (double)loop->pass_min_ns);
    nl_string_add(lines, " to ");
    nl_add_time(lines, (double)loop->pass_max_ns);
    nl_string_add(lines, ")\n  ");
    bool done = add_routes(lines, profile, loop);
    nl_string_add_char(lines, '\n');
    return done;
}

bool nl_write_loops(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    if (!profile->loops.count)
        return true;
    nl_string lines = {0};
    uint32_t *order = nl_tree_order(view);
    bool done = order;
    for (uint32_t i = 0; done && i < profile->nodes.count; i++)
        if (profile->nodes.items[order[i]].loops.count)
            done = add_loop(&lines, profile, order[i]);
    free(order);
    fputs("\nLoops\n", file);
    return nl_prose_write(&lines, "    ", file, view) && done;
}

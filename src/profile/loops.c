#include "profile/loops.h"

#include <stdlib.h>

void nl_loop_add_totals(nl_loop *into, const nl_loop *from)
{
    into->pass_min_ns = into->passes ? NL_MIN(into->pass_min_ns, from->pass_min_ns) : from->pass_min_ns;
    into->pass_max_ns = NL_MAX(into->pass_max_ns, from->pass_max_ns);
    into->most_passes = NL_MAX(into->most_passes, from->most_passes);
    into->passes += from->passes;
    into->time_ns += from->time_ns;
}

void nl_loop_add_route(nl_profile *profile, nl_loop *loop, nl_u128 passes, uint32_t step_count)
{
    if (profile->route_names.failed)
        return;
    if (!loop->routes.count)
        loop->routes.first = profile->routes.count;
    nl_route route = {passes, {profile->route_names.count - step_count, step_count}};
    NL_APPEND(&profile->routes, route);
    loop->routes.count = profile->routes.count - loop->routes.first;
}

void nl_loop_add(nl_profile *profile, nl_loop *loop, const nl_profile *from, const nl_loop *from_loop,
                 const uint32_t *new_name)
{
    nl_loop_add_totals(loop, from_loop);
    NL_EACH_IN (nl_route, route, from->routes, from_loop->routes) {
        NL_EACH_IN (uint32_t, step, from->route_names, route->children)
            NL_APPEND(&profile->route_names, new_name ? new_name[*step] : *step);
        nl_loop_add_route(profile, loop, route->passes, route->children.count);
    }
}

static int compare_routes(const void *left, const void *right, void *context)
{
    const uint32_t *steps = ((const nl_profile *)context)->route_names.items;
    nl_span a = ((const nl_route *)left)->children, b = ((const nl_route *)right)->children;
    int order = NL_COMPARE(a.count, b.count);
    for (uint32_t i = 0; !order && i < a.count; i++)
        order = NL_COMPARE(steps[a.first + i], steps[b.first + i]);
    return order;
}

void nl_loop_tidy(nl_profile *profile, nl_loop *loop)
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
        else if (kept < NL_MAX_MERGED_ROUTES)
            routes[kept++] = routes[i];
    }
    loop->routes.count = kept;
}

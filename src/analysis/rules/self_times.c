/* The code with the most time of its own, for when nothing else is to be said. */
#include <stdlib.h>

#include "analysis/rules/rules.h"
#include "profile/query.h"

#define LARGE_SELF 0.05 /* of all thread time */

static bool is_told_otherwise(const nl_rule_context *context, uint32_t index)
{
    NL_EACH (const nl_finding, finding, context->found.list.items, context->found.list.count) {
        bool tells_all = finding->kind == NL_FOUND_WAITING || finding->kind == NL_FOUND_UNMARKED;
        if (finding->node == index && (tells_all || nl_task_at(&context->found.code, index)))
            return true;
    }
    return context->has_timeline && nl_node_is_waiting(context->profile, index);
}

static double self_ns_outside_thread_waits(const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    if (nl_is_function(profile, node))
        return (double)nl_node_thread_self(profile, index) -
               (double)nl_self_by_activity(profile, index, NL_ALL_RANKS).ns[NL_THREAD_WAIT];
    return nl_node_meaning(profile, node).activity == NL_THREAD_WAIT ? 0 : (double)nl_node_thread_self(profile, index);
}

/* A function is the same code wherever it is called, so the largest of its paths gets the time of all. */
static void join_paths_of_functions(const nl_profile *profile, nl_self_time *times, uint32_t *largest_of_name)
{
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        uint32_t *largest = &largest_of_name[profile->nodes.items[i].name];
        if (!*largest || times[i].ns > times[*largest].ns)
            *largest = i;
    }
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        uint32_t largest = largest_of_name[profile->nodes.items[i].name];
        if (largest == i || !nl_is_function(profile, &profile->nodes.items[i]))
            continue;
        times[largest].ns += times[i].ns;
        times[largest].paths += times[i].ns > 0;
        times[i].ns = 0;
    }
}

static void tell_largest(nl_rule_context *context, nl_self_time *times)
{
    const nl_profile *profile = context->profile;
    double least_ns = LARGE_SELF * nl_node_mean(profile, profile->nodes.items, NL_THREAD_TIME);
    nl_finding finding = nl_finding_of(NL_FOUND_SELF_TIME, 0, NL_NONE);
    uint32_t *const places[] = {&finding.node, &finding.others[0], &finding.others[1]};
    for (size_t place = 0; place < NL_COUNT(places); place++) {
        finding.self_times[place] = (nl_self_time){0};
        for (uint32_t i = 0; i < profile->nodes.count; i++) {
            if (times[i].ns < least_ns || times[i].ns <= finding.self_times[place].ns ||
                nl_node_kind(profile, &profile->nodes.items[i]) == NL_OTHER || is_told_otherwise(context, i))
                continue;
            finding.self_times[place] = times[i];
            *places[place] = i;
        }
        if (*places[place] != NL_NONE)
            times[*places[place]].ns = 0;
    }
    finding.stake_ns = finding.self_times[0].ns;
    if (finding.node != NL_NONE && profile->nodes.count > 1)
        nl_tell(context, finding);
}

/* One finding for the three largest, so that they do not crowd out the rest. It leaves out what is mere waiting. */
void nl_find_self_times(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    nl_self_time *times = nl_zeroed_per_node(context, sizeof *times);
    uint32_t *largest_of_name = nl_zeroed(profile->names.count, sizeof *largest_of_name);
    context->found.list.failed |= !largest_of_name;
    if (times && largest_of_name) {
        for (uint32_t i = 0; i < profile->nodes.count; i++) {
            nl_self_time *owned = &times[nl_owner_of(&context->found.code, i)];
            owned->ns += self_ns_outside_thread_waits(profile, i) / profile->about.rank_count;
            owned->paths = 1;
        }
        join_paths_of_functions(profile, times, largest_of_name);
        tell_largest(context, times);
    }
    free(times);
    free(largest_of_name);
}

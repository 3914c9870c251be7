#include "viewers/wording/positions.h"

#include <stdlib.h>
#include <string.h>

#include "profile/path.h"
#include "viewers/wording/units.h"

static nl_ranks ranks_at(const nl_profile *profile, nl_spot spot)
{
    return nl_ranks_of(profile, spot.position->ranks);
}

static bool is_waiting(const nl_profile *profile, nl_spot spot)
{
    return nl_node_needs_other_ranks(profile, &profile->nodes.items[spot.node]);
}

/* Among groups of one size, the odd one is the one that does not wait. */
static int compare_spots(const void *left, const void *right, void *profile)
{
    nl_spot a = *(const nl_spot *)left, b = *(const nl_spot *)right;
    int order = a.position->is_of_workers - b.position->is_of_workers;
    if (!order)
        order = NL_COMPARE(nl_ranks_count(ranks_at(profile, a)), nl_ranks_count(ranks_at(profile, b)));
    if (!order)
        order = is_waiting(profile, a) - is_waiting(profile, b);
    if (!order)
        order = NL_COMPARE(nl_ranks_at(ranks_at(profile, a), 0), nl_ranks_at(ranks_at(profile, b), 0));
    return order ? order : NL_COMPARE(a.node, b.node);
}

nl_spots nl_positions_list(const nl_profile *profile)
{
    nl_spots list = {0};
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        NL_EACH_IN (nl_position, position, profile->positions, profile->nodes.items[i].positions)
            NL_APPEND(&list, ((nl_spot){.node = i, .position = position}));
    if (list.count)
        qsort_r(list.items, list.count, sizeof *list.items, compare_spots, (void *)profile);
    return list;
}

void nl_add_position(nl_string *string, const nl_profile *profile, nl_spot spot)
{
    const nl_node *node = &profile->nodes.items[spot.node];
    nl_string_add(string, spot.position->is_of_workers ? "workers of " : "");
    nl_ranks_describe(string, ranks_at(profile, spot));
    if (!spot.node && strcmp(nl_node_name(profile, node), NL_ROOT_NAME) == 0) {
        nl_string_add(string, ": outside all events");
        return;
    }
    nl_string_add(string, ": ");
    nl_path_describe(string, profile, spot.node);
    if (nl_is_function(profile, node)) {
        nl_string_add(string, " when last sampled");
        return;
    }
    nl_string_add(string, " for ");
    nl_add_durations(string, (double)spot.position->least_ns, (double)spot.position->most_ns);
}

void nl_add_positions(nl_string *lines, const nl_profile *profile, uint32_t most_lines)
{
    nl_spots list = nl_positions_list(profile);
    uint32_t left_out = list.count > most_lines ? list.count - most_lines + 1 : 0, gap = most_lines * 2 / 3 - 1;
    for (uint32_t i = 0; i < list.count; i++) {
        if (left_out && i == gap) {
            uint32_t ranks = 0;
            for (; i < gap + left_out; i++)
                ranks += nl_ranks_count(ranks_at(profile, list.items[i]));
            nl_string_format(lines, "... %u ranks on %u other paths\n", ranks, left_out);
        }
        nl_add_position(lines, profile, list.items[i]);
        nl_string_add_char(lines, '\n');
    }
    lines->failed |= list.failed;
    free(list.items);
}

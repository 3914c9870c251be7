#include "viewers/words/positions.h"

#include <stdlib.h>
#include <string.h>

#include "profile/path.h"
#include "viewers/words/units.h"

static nl_ranks ranks_at(const nl_profile *profile, uint32_t index)
{
    return nl_ranks_of(profile, nl_node_position(profile, &profile->nodes.items[index])->ranks);
}

static bool is_waiting(const nl_profile *profile, uint32_t index)
{
    return nl_category_is_mpi(nl_node_category(profile, &profile->nodes.items[index]));
}

/* Among groups of one size, the odd one is the one that does not wait. */
static int compare_positions(const void *left, const void *right, void *profile)
{
    nl_ranks a = ranks_at(profile, *(const uint32_t *)left), b = ranks_at(profile, *(const uint32_t *)right);
    int order = NL_COMPARE(nl_ranks_count(a), nl_ranks_count(b));
    if (!order)
        order = is_waiting(profile, *(const uint32_t *)left) - is_waiting(profile, *(const uint32_t *)right);
    return order ? order : NL_COMPARE(nl_ranks_at(a, 0), nl_ranks_at(b, 0));
}

nl_indices nl_positions_list(const nl_profile *profile)
{
    nl_indices list = {0};
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        if (profile->nodes.items[i].positions.count)
            NL_APPEND(&list, i);
    if (list.count)
        qsort_r(list.items, list.count, sizeof *list.items, compare_positions, (void *)profile);
    return list;
}

void nl_add_position(nl_string *string, const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    nl_ranks_describe(string, ranks_at(profile, index));
    if (!index && strcmp(nl_node_name(profile, node), NL_ROOT_NAME) == 0) {
        nl_string_add(string, ": outside all events");
        return;
    }
    nl_string_add(string, ": ");
    nl_path_describe(string, profile, index);
    if (nl_is_function(profile, node)) {
        nl_string_add(string, " when last sampled");
        return;
    }
    nl_string_add(string, " for ");
    const nl_position *position = nl_node_position(profile, node);
    nl_add_durations(string, (double)position->least_ns, (double)position->most_ns);
}

void nl_add_positions(nl_string *lines, const nl_profile *profile, uint32_t most_lines)
{
    nl_indices list = nl_positions_list(profile);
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

/* Where the ranks of a recovered profile were, in sentences. */
#pragma once

#include "profile/profile.h"
#include "tables/positions.h"

typedef struct {
    uint32_t node;
    const nl_position *position;
} nl_spot;

typedef NL_ARRAY(nl_spot) nl_spots;

/* Where main threads stopped, and then workers, each with the fewest ranks first. The caller frees the items. */
nl_spots nl_positions_list(const nl_profile *profile);

/* "rank 37: solve/halo/MPI_Waitall for 812 s" */
void nl_add_position(nl_string *string, const nl_profile *profile, nl_spot spot);

/* A line for each, in at most `most_lines` (3 or more): the rarest and the commonest, and a count of those between. */
void nl_add_positions(nl_string *lines, const nl_profile *profile, uint32_t most_lines);

/* The parallel regions that started in a node and are no events, as on GCC's OpenMP runtime. */
#pragma once

#include "profile/profile.h"
#include "rawdata/teams.h"

typedef struct nl_team {
    uint32_t most_threads;
    nl_u128 ns[NL_TEAM_TIMES]; /* summed over regions and ranks */
} nl_team;

void nl_team_add(nl_team *sum, const nl_team *part);

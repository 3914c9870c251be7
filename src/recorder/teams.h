/* Times the threads of a parallel region, for a runtime that has no interface for tools (rawdata/teams.h). Each thread
 * writes to a cache line of its own, and the starter adds them up when the runtime has joined them. */
#pragma once

#include "recorder/handler.h"

typedef struct {
    _Alignas(64) uint64_t work_ticks;
    bool has_joined, has_made_tasks;
} nl_team_member;

typedef struct {
    nl_clock clock;
    nestlog_place place;     /* for the workers' samples; 0 without stacks */
    nl_recorded_team *entry; /* NULL for a region inside another, which is not timed */
    nl_team_member *members;
    uint32_t most_members;
    uint64_t began;
} nl_running_team;

/* On the starter. `members` is zeroed room for the most threads that it may get. False if nothing is recorded, and then
 * none of the other functions is called. */
bool nl_team_begin(nl_running_team *team, nl_team_member *members, uint32_t most_members);
void nl_team_end(nl_running_team *team);

/* One thread's part. */
typedef struct nl_team_part {
    struct nl_team_part *outer;
    const nl_running_team *team;
    nl_team_member *member; /* NULL if it is not timed */
    bool is_starter;
    uint64_t since;
} nl_team_part;

/* On every thread of the team, around its work. The starter's number is 0. */
void nl_team_join(nl_team_part *part, const nl_running_team *team, uint32_t number);
void nl_team_leave(nl_team_part *part);

/* These are about the team that the calling thread is in, if any. */
bool nl_is_in_team(void);
void nl_team_begin_barrier(void);
void nl_team_end_barrier(void);
void nl_team_note_task(void);

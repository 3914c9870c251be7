#include "recorder/teams.h"

#include "recorder/callers/call_sites.h"
#include "recorder/metrics/cores.h"
#include "recorder/thread.h"

static _Thread_local nl_team_part *current __attribute__((tls_model("initial-exec")));

/* A clock of the program's may not be one that every thread can read. */
bool nl_team_begin(nl_running_team *team, nl_team_member *members, uint32_t most_members)
{
    if (current) {
        *team = (nl_running_team){.place = current->team->place};
        return true;
    }
    nl_handler *handler = nl_is_off() ? NULL : nl_handler_get();
    if (!handler || handler->pauses || handler->shared.clock.is_users)
        return false;
    const nl_call_site *site = handler->sites && handler->shared.has_stacks ? nl_call_site_find(handler, 0) : NULL;
    uint32_t node = site ? site->node.index : handler->top->index;
    nl_found found;
    if (nl_handler_entry(handler, NL_TEAMS, &(nl_recorded_team){.key = nl_pair(node, 0)}, handler->top->id, &found))
        return false;
    *team = (nl_running_team){.clock = handler->shared.clock,
                              .place = site ? nl_place_of(handler->number, node) : 0,
                              .entry = found.entry,
                              .members = members,
                              .most_members = most_members};
    nl_increase(&team->entry->regions, 1);
    team->began = nl_clock_read(&team->clock);
    return true;
}

static void add_times(nl_recorded_team *entry, const nl_team_member *members, uint32_t count, uint64_t elapsed)
{
    uint64_t all_waits = 0, least_wait = elapsed, most_wait = 0;
    NL_EACH (const nl_team_member, member, members, count) {
        uint64_t wait = nl_ticks_between(member->work_ticks, elapsed);
        all_waits += wait;
        least_wait = NL_MIN(least_wait, wait);
        most_wait = NL_MAX(most_wait, wait);
    }
    nl_increase(&entry->ticks[NL_TEAM_ELAPSED], elapsed);
    nl_increase(&entry->ticks[NL_TEAM_TIME], elapsed * count);
    nl_increase(&entry->ticks[NL_TEAM_WAIT], all_waits);
    nl_increase(&entry->ticks[NL_TEAM_LEAST_WAIT], least_wait);
    nl_increase(&entry->ticks[NL_TEAM_MOST_WAIT], most_wait);
    nl_increase(&entry->own_wait_ticks, nl_ticks_between(members->work_ticks, elapsed));
}

/* A thread runs tasks inside a barrier, where we cannot tell that from waiting. */
void nl_team_end(nl_running_team *team)
{
    if (!team->entry || nl_is_off())
        return;
    uint64_t now = nl_clock_read(&team->clock), elapsed = nl_ticks_between(team->began, now);
    nl_cores_mark(nl_this_handler, now, NL_AFTER_WAIT);
    uint32_t count = 0;
    bool has_tasks = false;
    for (; count < team->most_members && team->members[count].has_joined; count++)
        has_tasks |= team->members[count].has_made_tasks;
    if (count < 2)
        return;
    nl_atomic_store(&team->entry->most_threads, NL_MAX(nl_atomic_load(&team->entry->most_threads), count));
    if (has_tasks)
        nl_increase(&team->entry->ticks[NL_TEAM_UNTIMED], elapsed);
    else
        add_times(team->entry, team->members, count, elapsed);
}

static void mark_region(const nl_team_part *part, bool is_inside)
{
    nl_handler *handler = part->team->place && !part->is_starter && !nl_is_off() ? nl_handler_get() : NULL;
    if (!handler)
        return;
    handler->region_place = part->team->place;
    handler->is_in_region = is_inside;
}

void nl_team_join(nl_team_part *part, const nl_running_team *team, uint32_t number)
{
    *part = (nl_team_part){.outer = current,
                           .team = team,
                           .member = number < team->most_members ? &team->members[number] : NULL,
                           .is_starter = number == 0};
    current = part;
    mark_region(part, true);
    if (!part->member)
        return;
    part->member->has_joined = true;
    part->since = nl_clock_read(&team->clock);
}

void nl_team_leave(nl_team_part *part)
{
    nl_team_begin_barrier();
    mark_region(part, false);
    current = part->outer;
}

bool nl_is_in_team(void)
{
    return current;
}

void nl_team_begin_barrier(void)
{
    nl_team_part *part = current;
    if (!part || !part->member)
        return;
    uint64_t now = nl_clock_read(&part->team->clock);
    part->member->work_ticks += nl_ticks_between(part->since, now);
    if (part->is_starter)
        nl_cores_mark(nl_this_handler, now, NL_BEFORE_WAIT);
}

void nl_team_end_barrier(void)
{
    nl_team_part *part = current;
    if (!part || !part->member)
        return;
    part->since = nl_clock_read(&part->team->clock);
    if (part->is_starter)
        nl_cores_mark(nl_this_handler, part->since, NL_AFTER_WAIT);
}

void nl_team_note_task(void)
{
    if (current && current->member)
        current->member->has_made_tasks = true;
}

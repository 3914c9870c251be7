#include "record/handler.h"

#include <stdlib.h>

#include "record/last_error.h"
#include "record/registry.h"

static _Atomic(nl_handler *) first;
static nl_handler *last;

nl_handler *nl_handler_first(void)
{
    return first;
}

/* Needs the lock. */
static nestlog_status add_entry(nl_handler *handler, nl_block_kind kind, const void *blank, nl_found *added)
{
    return nl_pair_map_add(&handler->tables[kind], kind, handler->number, handler->shared.generation, blank, added);
}

static nestlog_status find_or_add(nl_handler *handler, nl_block_kind kind, const void *blank, nl_found *found)
{
    *found = nl_pair_map_find(&handler->tables[kind], kind, *(const uint64_t *)blank);
    if (found->entry)
        return NESTLOG_OK;
    nl_lock();
    nestlog_status status = add_entry(handler, kind, blank, found);
    nl_unlock();
    return status;
}

nestlog_status nl_handler_entry(nl_handler *handler, nl_block_kind kind, const void *blank, nestlog_id id,
                                nl_found *found)
{
    nestlog_status status = find_or_add(handler, kind, blank, found);
    if (status == NESTLOG_OK)
        return status;
    bool is_limit = status == NESTLOG_ERROR_LIMIT;
    nl_handler_note(handler, is_limit ? NL_FACT_TOO_MANY : NL_FACT_NO_MEMORY, id, 0);
    return nl_refuse(status, "no room to record \"%.200s\": %s", nl_id_name(id),
                     is_limit ? "this thread has too many paths" : "out of memory");
}

void nl_handler_note(nl_handler *handler, nl_fact_kind kind, int32_t subject, nestlog_id detail)
{
    nl_note blank = {.key = nl_note_key(kind, subject, detail)};
    if (!nl_pair_map_find(&handler->tables[NL_NOTES], NL_NOTES, blank.key).entry) {
        if (handler->distinct_notes[kind] < NL_MAX_DISTINCT_FACTS - 1) /* the last is the one without names */
            handler->distinct_notes[kind]++;
        else
            blank.key = nl_note_key(kind, 0, 0);
    }
    nl_found found;
    if (find_or_add(handler, NL_NOTES, &blank, &found) == NESTLOG_OK)
        nl_increase(&((nl_note *)found.entry)->count, 1);
}

/* On the heap, where a program's leak checker can follow it to the indexes that it holds. */
nl_handler *nl_handler_new(void)
{
    nl_handler *handler = calloc(1, sizeof *handler);
    if (!handler)
        return NULL;
    for (int kind = 0; kind < NL_THREAD_TABLES; kind++)
        nl_pair_map_init(&handler->tables[kind]);
    handler->top = handler->levels;
    handler->number = last ? last->number + 1 : 0;
    handler->shared.generation = nl_process.shared.generation;
    if (last)
        last->next = handler;
    else
        first = handler;
    return last = handler;
}

bool nl_handler_furnish(nl_handler *handler)
{
    nl_found added;
    nl_note note = {.key = nl_note_key(NL_FACT_NO_MEMORY, 0, 0)};
    if (!nl_atomic_load(&handler->tables[NL_NOTES].count) && add_entry(handler, NL_NOTES, &note, &added) != NESTLOG_OK)
        return false;
    nl_recorded_node root = nl_blank_node(nl_pair(NL_NONE, NL_ROOT_ID));
    if (nl_atomic_load(&handler->tables[NL_NODES].count))
        return true;
    if (add_entry(handler, NL_NODES, &root, &added) != NESTLOG_OK)
        return false;
    handler->levels[0] = (nl_level){.node = added.entry, .index = 0, .id = NL_ROOT_ID, .flags = NL_SLOW_END};
    handler->base = nl_place_of(0, 0);
    return true;
}

#include "recorder/handler.h"

#include <assert.h>
#include <stdlib.h>

#include "recorder/last_error.h"
#include "recorder/registry.h"

static _Atomic(nl_handler *) first;
static nl_handler *last;
static _Atomic(nl_handler *) buckets[1024]; /* by number */

nl_handler *nl_handler_first(void)
{
    return first;
}

nl_handler *nl_handler_numbered(uint32_t number)
{
    nl_handler *handler = buckets[number % NL_COUNT(buckets)];
    while (handler && handler->number != number)
        handler = handler->next_in_bucket;
    return handler;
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
    nl_count_warning(handler, is_limit ? NL_WARNING_TOO_MANY : NL_WARNING_NO_MEMORY, id, 0);
    return nl_set_error(status, "no room to record \"%.200s\": %s", nl_id_name(id),
                        is_limit ? "this thread has too many paths" : "out of memory");
}

void nl_count_warning(nl_handler *handler, nl_metadata_kind kind, int32_t subject, nestlog_id detail)
{
    nl_count_warnings(handler, kind, subject, detail, 1);
}

void nl_count_warnings(nl_handler *handler, nl_metadata_kind kind, int32_t subject, nestlog_id detail, uint64_t count)
{
    nl_recorded_warning blank = {.key = nl_warning_key(kind, subject, detail)};
    if (!nl_pair_map_find(&handler->tables[NL_WARNINGS], NL_WARNINGS, blank.key).entry) {
        if (handler->distinct_warnings[kind] < NL_MAX_DISTINCT_TEXTS - 1) /* the last is the one without names */
            handler->distinct_warnings[kind]++;
        else
            blank.key = nl_warning_key(kind, 0, 0);
    }
    nl_found found;
    if (find_or_add(handler, NL_WARNINGS, &blank, &found) == NESTLOG_OK)
        nl_increase(&((nl_recorded_warning *)found.entry)->count, count);
}

/* On the heap, where a program's leak checker can follow it to the indexes that it holds. */
nl_handler *nl_handler_new(void)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    nl_handler *handler = calloc(1, sizeof *handler);
    if (!handler)
        return NULL;
    for (int kind = 0; kind < NL_THREAD_TABLES; kind++)
        nl_pair_map_init(&handler->tables[kind]);
    handler->top = handler->levels;
    handler->number = last ? last->number + 1 : 0;
    handler->shared.generation = nl_process.shared.generation;
    handler->next_in_bucket = buckets[handler->number % NL_COUNT(buckets)];
    buckets[handler->number % NL_COUNT(buckets)] = handler;
    if (last)
        last->next = handler;
    else
        first = handler;
    return last = handler;
}

bool nl_handler_init_tables(nl_handler *handler)
{
    nl_found added;
    nl_recorded_warning warning = {.key = nl_warning_key(NL_WARNING_NO_MEMORY, 0, 0)};
    if (!nl_atomic_load(&handler->tables[NL_WARNINGS].count) &&
        add_entry(handler, NL_WARNINGS, &warning, &added) != NESTLOG_OK)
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

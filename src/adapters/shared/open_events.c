#include "adapters/shared/open_events.h"

#include <assert.h>

#include "rawdata/nodes.h"

/* The last place stands for all that is deeper than NL_MAX_DEPTH, whose ends are taken to come in order. Those all
 * begin and end as one event. The library drops it, unless excluded events have kept its own stack shorter. */
static _Thread_local struct stack {
    int count;
    struct open_event {
        uintptr_t key;
        nestlog_id id;
    } events[NL_MAX_DEPTH + 1];
} of_thread;

void nl_open_event(nestlog_id id, uintptr_t key)
{
    struct stack *open = &of_thread;
    if (open->count >= NL_MAX_DEPTH)
        id = nestlog_event("(too deep)");
    open->events[NL_MIN(open->count, NL_MAX_DEPTH)] = (struct open_event){.key = key, .id = id};
    open->count++;
    nestlog_begin(id);
}

bool nl_close_event(uintptr_t key)
{
    struct stack *open = &of_thread;
    if (open->count > NL_MAX_DEPTH) {
        open->count--;
        nestlog_end(open->events[NL_MAX_DEPTH].id);
        return true;
    }
    int position = open->count - 1;
    while (position >= 0 && open->events[position].key != key)
        position--;
    if (position < 0)
        return false;
    for (int i = open->count - 1; i >= position; i--)
        nestlog_end(open->events[i].id);
    open->count--;
    for (int i = position; i < open->count; i++) {
        open->events[i] = open->events[i + 1];
        nestlog_begin(open->events[i].id);
    }
    return true;
}

int nl_open_count(void)
{
    return of_thread.count;
}

int nl_open_count_with(uintptr_t key)
{
    const struct stack *open = &of_thread;
    int count = NL_MAX(open->count - NL_MAX_DEPTH, 0);
    NL_EACH (const struct open_event, event, open->events, NL_MIN(open->count, NL_MAX_DEPTH))
        count += event->key == key;
    return count;
}

nestlog_id nl_open_at(int position)
{
    assert(position >= 0 && position < of_thread.count);
    return of_thread.events[NL_MIN(position, NL_MAX_DEPTH)].id;
}

#include "open_events.h"

#include "start.h"

enum { MOST_OPEN = 1024 }; /* nestlog's own limit. Past it, ends are only counted, here as there. */

static _Thread_local struct open_events {
    int count;
    nestlog_id ids[MOST_OPEN];
} of_thread;

void nl_open_event(nestlog_id id)
{
    nl_start_once();
    struct open_events *open = &of_thread;
    if (open->count < MOST_OPEN)
        open->ids[open->count] = id;
    open->count++;
    nestlog_begin(id);
}

bool nl_close_event(nestlog_id id)
{
    struct open_events *open = &of_thread;
    if (open->count > MOST_OPEN || (open->count && open->ids[open->count - 1] == id)) {
        open->count--;
        nestlog_end(id);
        return true;
    }
    int position = open->count - 1;
    while (position >= 0 && open->ids[position] != id)
        position--;
    if (position < 0)
        return false;
    for (int i = open->count - 1; i >= position; i--)
        nestlog_end(open->ids[i]);
    open->count--;
    for (int i = position; i < open->count; i++) {
        open->ids[i] = open->ids[i + 1];
        nestlog_begin(open->ids[i]);
    }
    return true;
}

int nl_open_count(void)
{
    return of_thread.count;
}

nestlog_id nl_open_at(int position)
{
    return of_thread.ids[position < MOST_OPEN ? position : MOST_OPEN - 1];
}

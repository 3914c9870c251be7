#include "adapters/petsc/events.h"

#include <nestlog/adapter.h>
#include <stdatomic.h>
#include <string.h>

/* Numbers beyond this are looked up by name at every call. PETSc itself registers a few hundred. */
enum { REMEMBERED = 4096 };

static _Atomic nestlog_id ids[2][REMEMBERED];
static const double *total;
static nestlog_metric flops;
static int starts;

/* PETSc has one count for the process. It goes to the threads that use PETSc, and not to others that only mark events.
 */
static void follow_flops(void)
{
    static _Thread_local int followed_start;
    if (followed_start != starts) {
        followed_start = starts;
        nestlog_follow(flops, total);
    }
}

void nl_petsc_events_start(const double *total_flops)
{
    for (int number = 0; number < REMEMBERED; number++)
        ids[NESTLOG_EVENT][number] = ids[NESTLOG_STAGE][number] = 0;
    total = total_flops;
    flops = nestlog_counter("flops", NULL);
    starts++;
    follow_flops();
}

void nl_petsc_events_stop(void)
{
    nestlog_follow(flops, NULL);
}

/* Some of PETSc's names are indented or padded for its table. */
static nestlog_id register_name(nestlog_kind kind, const char *name)
{
    name = name ? name + strspn(name, " ") : "";
    size_t length = strlen(name);
    while (length && name[length - 1] == ' ')
        length--;
    return length ? nestlog_register(kind, name, length, NULL) : nestlog_register(kind, "unnamed", SIZE_MAX, NULL);
}

static nestlog_id id_of(nestlog_kind kind, int number)
{
    bool is_remembered = number >= 0 && number < REMEMBERED;
    nestlog_id id = is_remembered ? ids[kind][number] : 0;
    if (id)
        return id;
    id = register_name(kind, nl_petsc_name(kind, number));
    if (is_remembered)
        ids[kind][number] = id;
    return id;
}

void nl_petsc_begin(nestlog_kind kind, int number)
{
    follow_flops();
    nestlog_begin(id_of(kind, number));
}

void nl_petsc_end(nestlog_kind kind, int number)
{
    nestlog_end(id_of(kind, number));
}

#include "adapters/petsc/events.h"

#include <stdatomic.h>
#include <string.h>

/* Numbers beyond this are looked up by name at every call. PETSc itself registers a few hundred. */
enum { REMEMBERED = 4096 };

static _Atomic nestlog_id ids[2][REMEMBERED];
static const double *total;
static _Atomic double taken;

void nl_petsc_events_start(const double *total_flops)
{
    for (int number = 0; number < REMEMBERED; number++)
        ids[NESTLOG_EVENT][number] = ids[NESTLOG_STAGE][number] = 0;
    total = total_flops;
    taken = *total;
}

void nl_petsc_take_flops(void)
{
    double now = *total, before = atomic_load_explicit(&taken, memory_order_relaxed);
    if (now != before && atomic_compare_exchange_strong(&taken, &before, now))
        nestlog_flops(now - before);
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
    nl_petsc_take_flops();
    nestlog_begin(id_of(kind, number));
}

void nl_petsc_end(nestlog_kind kind, int number)
{
    nl_petsc_take_flops();
    nestlog_end(id_of(kind, number));
}

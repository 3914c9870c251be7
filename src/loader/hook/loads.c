#include "loader/hook/loads.h"

#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>

#include "loader/export.h"

#define HOOK "__gmon_start__"

nl_object nl_own_object;
static size_t objects_at_start;
static void (*next_hook)(void);

typedef struct {
    const char *name, *hallmark;
    bool is_past_ours;
    size_t position;
    void *found;
} search;

static int try_object(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    search *work = data;
    if (work->is_past_ours) {
        nl_object object = nl_object_read(loaded);
        void *function = nl_object_function(&object, work->name);
        bool came_with_program = work->position < objects_at_start;
        if (function && (came_with_program || (work->hallmark && nl_object_mentions(&object, work->hallmark))))
            work->found = function;
    }
    work->is_past_ours |= loaded->dlpi_phdr == nl_own_object.loaded.dlpi_phdr;
    work->position++;
    return work->found != NULL;
}

void *nl_next_definition(const char *name, const char *hallmark)
{
    search work = {.name = name, .hallmark = hallmark};
    dl_iterate_phdr(try_object, &work);
    return work.found;
}

/* libnestlog may come later than a shim. */
static void look_for_next_hook(const nl_group *group)
{
    for (const nl_object *object = group->objects; !next_hook && object < group->objects + group->count; object++) {
        void *hook = nl_object_function(object, HOOK);
        if (hook && nl_object_mentions(object, "nestlog_private_"))
            next_hook = __extension__(void (*)(void)) hook;
    }
}

/* Some of the new loads may have failed, or been unloaded since. */
static void tell_of_latest_group(uint64_t new_loads)
{
    nl_group group;
    size_t later = nl_count_objects() - objects_at_start;
    if (nl_group_read(&group, new_loads < later ? new_loads : later)) {
        nl_on_load(&group);
        look_for_next_hook(&group);
    }
    nl_group_free(&group);
}

/* The start-up code of every library calls this, if it exists. It is meant for gprof. Only the first definition is
 * called, so each of ours passes the call on. */
NL_EXPORT void __gmon_start__(void) /* NOLINT(bugprone-reserved-identifier) */
{
    static uint64_t loads_seen;
    uint64_t new_loads = nl_count_loads() - loads_seen;
    if (!new_loads)
        return;
    int their_errno = errno;
    loads_seen += new_loads;
    if (objects_at_start) {
        tell_of_latest_group(new_loads);
    } else {
        nl_own_object = nl_object_at(&nl_own_object);
        objects_at_start = nl_count_objects();
        next_hook = __extension__(void (*)(void)) nl_next_definition(HOOK, NULL);
        nl_on_start();
    }
    if (next_hook)
        next_hook();
    errno = their_errno;
}

/* RTLD_DEFAULT would find this library's own definition even if it is private. */
void nl_hear_of_loads(void)
{
    Dl_info own;
    if (!dlsym(dlopen(NULL, RTLD_LAZY), HOOK) && dladdr(&nl_own_object, &own))
        dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    dlerror();
}

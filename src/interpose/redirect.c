#include "interpose/redirect.h"

#include <assert.h>
#include <dlfcn.h>

#include "base/array.h"
#include "loader/hook/loads.h"
#include "loader/symbols.h"
#include "recorder/process.h"

static const nl_hook_set *_Atomic sets[16];

typedef struct {
    const nl_hook_set *set;
    nl_redirection list[NL_MOST_HOOKS];
    unsigned char definitions[NL_MOST_HOOKS]; /* 0, 1, or 2 for more */
} plan;

static int note_definitions(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    plan *work = data;
    nl_object object = nl_object_read(loaded);
    if (work->set->hallmark && !nl_object_function(&object, work->set->hallmark))
        return 0;
    for (size_t i = 0; i < work->set->count; i++) {
        void *function = nl_object_function(&object, work->set->hooks[i].name);
        if (function && work->definitions[i] < 2)
            work->list[i].original = ++work->definitions[i] == 1 ? __extension__(nl_function) function : NULL;
    }
    return 0;
}

/* A program may have a function of its own by a name such as dprintf. */
static bool can_replace(const nl_hook *hook)
{
    if (!hook->twin)
        return hook->replacement;
    nl_function original = *hook->original, twin = *hook->twin;
    nl_object library = nl_object_at(__extension__(const void *) original);
    return twin && nl_object_holds(&library.loaded, __extension__(const void *) twin);
}

/* False if there is nothing to redirect. */
static bool make_plan(plan *work, const nl_hook_set *set)
{
    *work = (plan){.set = set};
    if (set->source == NL_IF_DEFINED_ONCE)
        dl_iterate_phdr(note_definitions, work);
    bool has_any = false;
    for (size_t i = 0; i < set->count; i++) {
        const nl_hook *hook = &set->hooks[i];
        nl_function original = set->source == NL_IF_DEFINED_ONCE ? work->list[i].original : *hook->original;
        if (original)
            *hook->original = original;
        work->list[i] = (nl_redirection){.name = hook->name,
                                         .original = can_replace(hook) ? original : NULL,
                                         .replacement = hook->replacement,
                                         .is_for_definer = set->is_for_definer};
        has_any |= work->list[i].original != NULL;
    }
    return has_any;
}

static void patch(const nl_object *object, void *data)
{
    const plan *work = data;
    if (!work->set->is_for_caller || work->set->is_for_caller(object))
        nl_got_patch(object, work->list, work->set->count);
}

void nl_on_start(void)
{
}

/* The new library may lie where one that has gone did, so stacks must hear of it before it makes a call. */
void nl_on_load(nl_group *group)
{
    if (nl_process.shared.has_stacks || nl_process.has_heap_samples)
        nl_libraries_refresh();
    plan work;
    for (size_t i = 0; i < NL_COUNT(sets) && sets[i]; i++)
        if (make_plan(&work, sets[i]))
            NL_EACH (const nl_object, object, group->objects, group->count)
                patch(object, &work);
}

void nl_redirect(const nl_hook_set *set)
{
    size_t position = 0;
    while (sets[position] && sets[position] != set)
        position++;
    assert(position + 1 < NL_COUNT(sets) && set->count <= NL_MOST_HOOKS);
    if (sets[position])
        return;
    NL_EACH (const nl_hook, hook, set->hooks, set->count)
        if (set->source == NL_AS_BOUND_GLOBALLY && !*hook->original)
            *hook->original = __extension__(nl_function) nl_find_global_code(hook->name);
    dlerror();
    sets[position] = set;
#ifndef NL_IS_STATIC
    nl_hear_of_loads();
#endif
    plan work;
    if (make_plan(&work, set))
        nl_each_bound_object(patch, &work);
}

bool nl_is_another_object(const nl_object *object)
{
#ifdef NL_IS_STATIC
    return object;
#else
    return !nl_object_holds(&object->loaded, (const void *)sets);
#endif
}

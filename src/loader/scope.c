#include "loader/scope.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static int count_object(struct dl_phdr_info *loaded, size_t size, void *count)
{
    (void)loaded, (void)size;
    ++*(size_t *)count;
    return 0;
}

size_t nl_count_objects(void)
{
    size_t count = 0;
    dl_iterate_phdr(count_object, &count);
    return count;
}

static int read_loads(struct dl_phdr_info *library, size_t size, void *loads)
{
    (void)size;
    *(uint64_t *)loads = library->dlpi_adds;
    return 1;
}

uint64_t nl_count_loads(void)
{
    uint64_t loads = 0;
    dl_iterate_phdr(read_loads, &loads);
    return loads;
}

typedef struct {
    size_t to_skip, count;
    nl_object *objects;
} listing;

static int list_object(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    listing *list = data;
    if (list->to_skip)
        list->to_skip--;
    else
        list->objects[list->count++] = nl_object_read(loaded);
    return 0;
}

/* It is empty if there is no memory. */
static listing list_last(size_t count)
{
    listing list = {.to_skip = nl_count_objects() - count, .objects = count ? calloc(count, sizeof(nl_object)) : NULL};
    if (list.objects)
        dl_iterate_phdr(list_object, &list);
    return list;
}

static bool goes_by(const nl_object *object, const char *needed)
{
    return (object->soname && strcmp(object->soname, needed) == 0) ||
           strcmp(basename(object->loaded.dlpi_name), basename(needed)) == 0;
}

/* The first of these that the loader would take for a needed library, or NULL. */
static const nl_object *provider_among(const nl_object *objects, size_t count, const char *needed)
{
    for (size_t i = 0; i < count; i++)
        if (goes_by(&objects[i], needed))
            return &objects[i];
    return NULL;
}

/* Steps through the libraries that an object needs. `*item` starts as NULL. */
static const char *next_needed(const nl_object *object, const ElfW(Dyn) * *item)
{
    for (*item = *item ? *item + 1 : object->dynamic; *item && object->names && (*item)->d_tag; ++*item)
        if ((*item)->d_tag == DT_NEEDED)
            return object->names + (*item)->d_un.d_val;
    return NULL;
}

static bool is_needed_by_earlier(const nl_object *objects, size_t position)
{
    for (size_t earlier = 0; earlier < position; earlier++) {
        const ElfW(Dyn) *item = NULL;
        for (const char *needed; (needed = next_needed(&objects[earlier], &item));)
            if (goes_by(&objects[position], needed) && !provider_among(objects, position, needed))
                return true;
    }
    return false;
}

bool nl_group_read(nl_group *group, size_t most)
{
    listing last = list_last(most);
    *group = (nl_group){.objects = last.objects};
    if (!last.count)
        return false;
    size_t root = last.count - 1;
    while (is_needed_by_earlier(last.objects, root))
        root--;
    group->count = last.count - root;
    memmove(group->objects, last.objects + root, group->count * sizeof *group->objects);
    return true;
}

void nl_group_free(nl_group *group)
{
    free(group->objects);
    free(group->scope);
}

static void add_to_scope(nl_group *group, const nl_object *object)
{
    for (size_t i = 0; i < group->scope_count; i++)
        if (group->scope[i].loaded.dlpi_phdr == object->loaded.dlpi_phdr)
            return;
    group->scope[group->scope_count++] = *object;
}

/* If the loader has just loaded a library, an older one of the same name did not fit. */
static void find_scope(nl_group *group)
{
    listing all = list_last(nl_count_objects());
    if (all.count && (group->scope = calloc(all.count, sizeof *group->scope)))
        add_to_scope(group, group->objects);
    for (size_t i = 0; group->scope && i < group->scope_count; i++) {
        const ElfW(Dyn) *item = NULL;
        for (const char *needed; (needed = next_needed(&group->scope[i], &item));) {
            const nl_object *provider = provider_among(group->objects, group->count, needed);
            if (provider || (provider = provider_among(all.objects, all.count, needed)))
                add_to_scope(group, provider);
        }
    }
    free(all.objects);
}

void *nl_group_function(nl_group *group, const char *name, const void *skipped)
{
    if (!group->scope)
        find_scope(group);
    for (size_t i = 0; group->scope && i < group->scope_count; i++) {
        void *function = nl_object_function(&group->scope[i], name);
        if (function && !nl_object_holds(&group->scope[i].loaded, skipped))
            return function;
    }
    return NULL;
}

typedef struct {
    void (*visit)(const nl_object *object, void *context);
    void *context;
    size_t objects_left;
} visits;

static int visit_next(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    visits *work = data;
    nl_object object = nl_object_read(loaded);
    work->visit(&object, work->context);
    return --work->objects_left == 0;
}

/* The loader lists a library before it has bound it. dladdr waits for a load that another thread has under way, so all
 * that were counted before it are whole. */
void nl_each_bound_object(void (*visit)(const nl_object *object, void *context), void *context)
{
    visits work = {.visit = visit, .context = context, .objects_left = nl_count_objects()};
    dladdr(&work, &(Dl_info){0});
    dl_iterate_phdr(visit_next, &work);
}

#include "loader/scope.h"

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

static int list_object(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    nl_group *group = data;
    group->objects[group->count++] = nl_object_read(loaded);
    return 0;
}

static bool goes_by(const nl_object *object, const char *needed)
{
    return (object->soname && strcmp(object->soname, needed) == 0) ||
           strcmp(basename(object->loaded.dlpi_name), basename(needed)) == 0;
}

/* The object that the loader took for a needed library, or `count`. If it has just loaded one, an older namesake did
 * not fit. */
static size_t provider_of(const nl_group *group, const char *needed)
{
    for (size_t i = 0; i < group->count; i++) {
        size_t position = (group->first_new + i) % group->count;
        if (goes_by(&group->objects[position], needed))
            return position;
    }
    return group->count;
}

/* Steps through the libraries that an object needs. `*item` starts as NULL. */
static const char *next_needed(const nl_object *object, const ElfW(Dyn) * *item)
{
    for (*item = *item ? *item + 1 : object->dynamic; *item && object->names && (*item)->d_tag; ++*item)
        if ((*item)->d_tag == DT_NEEDED)
            return object->names + (*item)->d_un.d_val;
    return NULL;
}

static bool is_needed_by_earlier(const nl_group *group, size_t position)
{
    for (size_t earlier = position; earlier-- > group->first_new;) {
        const ElfW(Dyn) *item = NULL;
        for (const char *needed; (needed = next_needed(&group->objects[earlier], &item));)
            if (goes_by(&group->objects[position], needed) && provider_of(group, needed) == position)
                return true;
    }
    return false;
}

static void add_to_order(nl_group *group, size_t position)
{
    for (size_t i = 0; i < group->order_count; i++)
        if (group->order[i] == position)
            return;
    if (position < group->count)
        group->order[group->order_count++] = position;
}

bool nl_group_read(nl_group *group, size_t first_new)
{
    size_t count = nl_count_objects();
    *group = (nl_group){.first_new = first_new};
    if (count <= first_new || !(group->objects = calloc(count, sizeof *group->objects)) ||
        !(group->order = calloc(count, sizeof *group->order)))
        return false;
    dl_iterate_phdr(list_object, group);
    for (group->root = count - 1; is_needed_by_earlier(group, group->root);)
        group->root--;
    add_to_order(group, group->root);
    for (size_t i = 0; i < group->order_count; i++) {
        const ElfW(Dyn) *item = NULL;
        for (const char *needed; (needed = next_needed(&group->objects[group->order[i]], &item));)
            add_to_order(group, provider_of(group, needed));
    }
    return true;
}

void nl_group_free(nl_group *group)
{
    free(group->objects);
    free(group->order);
}

void *nl_group_function(const nl_group *group, const char *name, const void *skipped)
{
    for (size_t i = 0; i < group->order_count; i++) {
        const nl_object *object = &group->objects[group->order[i]];
        void *function = nl_object_function(object, name);
        if (function && !nl_object_holds(&object->loaded, skipped))
            return function;
    }
    return NULL;
}

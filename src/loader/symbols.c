#include "loader/symbols.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "loader/object.h"

typedef struct {
    int to_skip;
    char path[PATH_MAX];
} object_choice;

/* Only copies, since the loader holds a lock here that dlopen takes in another order. */
static int choose_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    object_choice *choice = data;
    if (choice->to_skip-- > 0)
        return 0;
    snprintf(choice->path, sizeof choice->path, "%s", object->dlpi_name);
    return 1;
}

static struct link_map *object_at(const void *address)
{
    Dl_info unused;
    struct link_map *object;
    return address && dladdr1(address, &unused, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

void *nl_library_at(const void *address)
{
    const struct link_map *object = object_at(address);
    return object ? dlopen(*object->l_name ? object->l_name : NULL, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static void *in_any_object(const char *name, bool only_after_ours)
{
    static const char anchor;
    const struct link_map *ours = object_at(&anchor);
    bool is_searching = !only_after_ours;
    object_choice choice;
    for (int position = 0; choice.to_skip = position, dl_iterate_phdr(choose_object, &choice); position++) {
        void *object = is_searching && *choice.path ? dlopen(choice.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        is_searching |= ours && strcmp(choice.path, ours->l_name) == 0;
        if (!object)
            continue;
        void *address = dlsym(object, name);
        bool is_found = address && object_at(address) != ours && nl_library_at(address);
        dlclose(object);
        if (is_found)
            return address;
    }
    dlerror(); /* the program must not find our misses there */
    return NULL;
}

void *nl_find_next(const char *name)
{
    void *address = dlsym(RTLD_NEXT, name);
    return address ? address : in_any_object(name, true);
}

void *nl_find_symbol(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    return address ? address : nl_find_first_loaded(name);
}

typedef struct {
    const char *name;
    void *address;
} code_search;

/* The executable comes first. */
static int look_for_code(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    code_search *search = data;
    nl_object object = nl_object_read(loaded);
    void *function = nl_object_function(&object, search->name);
    if (function)
        search->address = function;
    return function || (!*loaded->dlpi_name && !nl_object_holds(loaded, search->address));
}

void *nl_find_global_code(const char *name)
{
    code_search search = {.name = name, .address = dlsym(RTLD_DEFAULT, name)};
    dl_iterate_phdr(look_for_code, &search);
    return search.address;
}

void *nl_find_first_loaded(const char *name)
{
    return in_any_object(name, false);
}

/* Where the loader looks for a symbol of a library that was opened with dlopen. After the global scope, it tries the
 * library's *group*: the one that was named to dlopen, which is the group's *root*, and all that this needs, breadth
 * first. The loader does not tell us that list, so it is worked out here. */
#pragma once

#include "loader/object.h"

typedef struct {
    nl_object *objects; /* all that are loaded, in the order of loading */
    size_t count, first_new;
    size_t root;   /* the objects from here on came with the latest dlopen */
    size_t *order; /* of the search in its group, which may hold earlier objects too */
    size_t order_count;
} nl_group;

/* The group that was loaded last. The objects before `first_new` are known to be older. The caller must be inside
 * dlopen, so that the list stays as it is. False if there is none, or no memory. Free it either way. */
bool nl_group_read(nl_group *group, size_t first_new);
void nl_group_free(nl_group *group);

/* The first definition in the group, other than that of the object which holds the address `skipped`; or NULL. */
void *nl_group_function(const nl_group *group, const char *name, const void *skipped);

/* Those that are loaded now, and those that ever were. */
size_t nl_count_objects(void);
uint64_t nl_count_loads(void);

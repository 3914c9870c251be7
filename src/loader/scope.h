/* Where the loader looks for a symbol of a library that was opened with dlopen. After the global scope, it tries the
 * library's *group*: the one that was named to dlopen, which is the group's *root*, and all that this needs, breadth
 * first. The loader does not tell us that list, so it is worked out here. */
#pragma once

#include "loader/object.h"

typedef struct {
    nl_object *objects; /* that came with the latest dlopen. The first is the root */
    size_t count;
    nl_object *scope; /* in the order of the search, with older objects too; NULL until it is first needed */
    size_t scope_count;
} nl_group;

/* The group that was loaded last, which is among the last `most` objects. The caller must be inside dlopen, so that the
 * loader's list stays as it is. False if there is none, or no memory. Free it either way. */
bool nl_group_read(nl_group *group, size_t most);
void nl_group_free(nl_group *group);

/* The first definition in the group, other than that of the object which holds the address `skipped`; or NULL. */
void *nl_group_function(nl_group *group, const char *name, const void *skipped);

/* The objects that are loaded now, and those that ever were. */
size_t nl_count_objects(void);
uint64_t nl_count_loads(void);

/* Visits the executable and the libraries that are loaded now, but for one that the loader is still binding. */
void nl_each_bound_object(void (*visit)(const nl_object *object, void *context), void *context);

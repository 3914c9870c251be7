/* Redirects the calls of a function by patching global offset tables, in whatever order the libraries were linked. */
#pragma once

#include "loader/backend.h"
#include "loader/object.h"

/* Calls of `name`, which is at `original`, go to `replacement`. One without an original is passed over. */
typedef struct {
    const char *name;
    nl_function original, replacement;
    bool is_for_definer; /* also in a library that has a function of this name itself, and calls it through a slot */
} nl_redirection;

/* A call through a pointer that the object has kept is missed. */
void nl_got_patch(const nl_object *object, const nl_redirection *list, size_t count);

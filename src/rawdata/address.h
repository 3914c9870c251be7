/* A code address as a recording holds it: a text that means the same in every process, wherever the library is loaded.
 */
#pragma once

#include "base/buffer.h"
#include "profile/name.h"

/* These and NL_OWN_COST stand in place of an address, and become the names of functions. */
#define NL_NOT_UNWOUND "(not unwound)"  /* above frames whose callers could not be found */
#define NL_IN_OPENMP "(OpenMP runtime)" /* for the innermost frames, if they are that runtime's */

/* The offset in the library, that of its function, the library's build id, and its path. */
#define NL_ADDRESS_FORMAT "%lx %lx %s %s"

/* A line of Python starts with this. Then come "LINE IS_USERS FUNCTION", its file and its library, each on a line of
 * its own. It has no function if it is a line of the one that began the event. */
#define NL_PYTHON_ADDRESS "python "

typedef struct {
    uint64_t offset, function;
    const char *build_id, *library; /* the first ends at a space */
} nl_address;

bool nl_address_parse(const char *text, nl_address *address);

typedef struct {
    uint32_t line;
    bool is_users;                         /* and neither installed nor generated */
    const char *function, *file, *library; /* the first two end at a line end */
} nl_python_address;

bool nl_python_address_parse(const char *text, nl_python_address *address);

/* The name of a function that has no symbol. */
void nl_add_bare_name(nl_string *name, const nl_address *address);

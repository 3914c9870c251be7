#include "profile/holder.h"

#include <string.h>

#include "base/text.h"

/* Nearly every large code has such functions of its own, as PetscMallocA, Memory::smalloc and gsl_block_alloc are. */
static bool allocates_for_others(const char *name)
{
    static const char *const patterns[] = {"*malloc*", "*calloc*", "*alloc", "*allocator*::*", "*memory::*"};
    char plain[256];
    size_t length = NL_MIN(strcspn(name, "<("), sizeof plain - 1);
    *(char *)mempcpy(plain, name, length) = '\0';
    for (size_t i = 0; i < NL_COUNT(patterns); i++)
        if (nl_text_matches(plain, patterns[i]))
            return true;
    return false;
}

/* MPI_Init is no event, and what it keeps is not its caller's. An offset in a library says nothing. */
bool nl_is_holder(const nl_profile *profile, const nl_node *node)
{
    if (!node->depth || !nl_is_function(profile, node))
        return true;
    const char *name = nl_node_name(profile, node);
    if (nl_is_runtime(profile, node))
        return strcasestr(name, "MPI_Init") && !nl_is_inside_runtime(profile, node);
    bool is_offset_in_library = strstr(name, NL_BEFORE_OFFSET) && strstr(name, ".so");
    return !is_offset_in_library && !allocates_for_others(name);
}

#include "profile/holder.h"

#include <string.h>

#include "base/text.h"

/* Nearly every large code has such functions of its own, as PetscMallocA, Memory::smalloc and gsl_block_alloc are. */
static bool allocates_for_others(const char *name)
{
    static const char *const patterns[] = {"*malloc*",   "*calloc*", "*alloc",       "*allocator*::*",
                                           "*memory::*", "std::*",   "__gnu_cxx::*", "operator new*"};
    char plain[256];
    size_t length = NL_MIN(strcspn(name, "<("), sizeof plain - 1);
    *(char *)mempcpy(plain, name, length) = '\0';
    for (size_t i = 0; i < NL_COUNT(patterns); i++)
        if (nl_text_matches(plain, patterns[i]))
            return true;
    return false;
}

/* The call that enters a runtime, such as MPI_Init or numpy.zeros, says more than its caller does. An offset in a
 * library says less. */
bool nl_is_holder(const nl_profile *profile, const nl_node *node)
{
    if (!node->depth || !nl_is_function(profile, node))
        return true;
    const char *name = nl_node_name(profile, node);
    bool is_offset_in_library = strstr(name, NL_BEFORE_OFFSET) && (nl_is_runtime(profile, node) || strstr(name, ".so"));
    return !is_offset_in_library && !nl_is_inside_runtime(profile, node) && !allocates_for_others(name);
}

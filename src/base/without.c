#include "base/without.h"

#include <stdlib.h>
#include <string.h>

#include "base/switch.h"

#define SEPARATORS "," NL_BLANKS

/* NL_ADAPTERS if there is none. */
static nl_adapter adapter_named(const char *word, size_t length)
{
    static const char *const words[NL_ADAPTERS] = {"mpi", "petsc", "kokkos", "openmp", "nvtx"};
    for (nl_adapter adapter = 0; adapter < NL_ADAPTERS; adapter++)
        if (strlen(words[adapter]) == length && strncasecmp(word, words[adapter], length) == 0)
            return adapter;
    return NL_ADAPTERS;
}

bool nl_adapters_parse(const char *list, unsigned *adapters)
{
    *adapters = 0;
    for (list += strspn(list, SEPARATORS); *list; list += strspn(list, SEPARATORS)) {
        size_t length = strcspn(list, SEPARATORS);
        nl_adapter adapter = adapter_named(list, length);
        if (adapter == NL_ADAPTERS)
            return false;
        *adapters |= 1u << adapter;
        list += length;
    }
    return true;
}

bool nl_is_left_out(nl_adapter adapter)
{
    const char *list = getenv("NESTLOG_WITHOUT");
    unsigned adapters;
    bool is_listed = list && nl_adapters_parse(list, &adapters) && adapters >> adapter & 1;
    return is_listed || (adapter != NL_ADAPTER_MPI && !nl_is_switched_on());
}

#include "base/without.h"

#include <stdlib.h>
#include <string.h>

#include "base/switch.h"

#define SEPARATORS "," NL_BLANKS

bool nl_adapters_parse(const char *list, unsigned *adapters)
{
    static const char *const words[NL_ADAPTERS] = {"mpi", "petsc", "kokkos", "openmp", "nvtx"};
    *adapters = 0;
    for (size_t length; (length = strcspn(list += strspn(list, SEPARATORS), SEPARATORS)); list += length) {
        nl_adapter adapter = 0;
        while (adapter < NL_ADAPTERS &&
               (strlen(words[adapter]) != length || strncasecmp(list, words[adapter], length) != 0))
            adapter++;
        if (adapter == NL_ADAPTERS)
            return false;
        *adapters |= 1u << adapter;
    }
    return true;
}

bool nl_is_left_out(nl_adapter adapter)
{
    const char *list = getenv("NESTLOG_WITHOUT");
    unsigned adapters;
    return (list && nl_adapters_parse(list, &adapters) && adapters >> adapter & 1) ||
           (adapter != NL_ADAPTER_MPI && !nl_variable_is_on("NESTLOG", true));
}

#include "base/array.h"

#include <stdlib.h>

void *nl_array_grow(void *items, size_t item_size, size_t needed, uint32_t *capacity, bool *failed)
{
    size_t doubled = NL_MIN(2 * (size_t)*capacity + 16, NL_NONE - 1);
    size_t wanted = NL_MAX(needed, doubled);
    void *grown = *failed || wanted >= NL_NONE ? NULL : realloc(items, wanted * item_size);
    if (!grown) {
        *failed = true;
        return items;
    }
    *capacity = (uint32_t)wanted;
    return grown;
}

void *nl_zeroed(size_t count, size_t item_size)
{
    return calloc(count ? count : 1, item_size);
}

void nl_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}

int nl_compare_reals(const void *a, const void *b)
{
    return NL_COMPARE(*(const double *)a, *(const double *)b);
}

int nl_compare_indices(const void *a, const void *b)
{
    return NL_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

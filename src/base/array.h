/* Growable arrays. A failed allocation sets `failed` and drops the item, so a builder appends freely and checks once.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NL_NONE UINT32_MAX
#define NL_COUNT(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
#define NL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define NL_MAX(a, b) ((a) > (b) ? (a) : (b))
#define NL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define NL_ARRAY(type)            \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
        bool failed;              \
    }

/* Makes room for `extra` more items. Pointers into the array do not survive it. */
#define NL_RESERVE(array, extra)                                                                               \
    ((size_t)(extra) <= (array)->capacity - (array)->count ||                                                  \
     ((array)->items = nl_array_grow((array)->items, sizeof *(array)->items, (array)->count + (size_t)(extra), \
                                     &(array)->capacity, &(array)->failed),                                    \
      !(array)->failed))

/* `item` must not refer to the array. */
#define NL_APPEND(array, item)                       \
    do {                                             \
        if (NL_RESERVE(array, 1)) {                  \
            (array)->items[(array)->count] = (item); \
            (array)->count++;                        \
        }                                            \
    } while (0)

/* Declares `item`, a pointer to each of the `length` items at `start` in turn. */
#define NL_EACH(type, item, start, length) \
    for (type *item = (start), *item##_end = (length) ? item + (length) : item; item != item##_end; item++)

/* Shortens an array to the items for which `condition` holds. */
#define NL_KEEP(type, item, array, condition)                \
    do {                                                     \
        uint32_t kept_count = 0;                             \
        NL_EACH (type, item, (array)->items, (array)->count) \
            if (condition)                                   \
                (array)->items[kept_count++] = *(item);      \
        (array)->count = kept_count;                         \
    } while (0)

typedef NL_ARRAY(uint32_t) nl_indices;

/* A stretch of some array. */
typedef struct {
    uint32_t first, count;
} nl_span;

void *nl_array_grow(void *items, size_t item_size, size_t needed, uint32_t *capacity, bool *failed);

/* calloc that takes a count of zero. */
void *nl_zeroed(size_t count, size_t item_size);

/* qsort that takes an empty array. */
void nl_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));

int nl_compare_reals(const void *a, const void *b);
int nl_compare_indices(const void *a, const void *b);

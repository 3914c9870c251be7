/* Reads memory that may not be there. Unwinding follows what a program's tables say, and those of hand-written kernels
 * are often wrong, so it never reads an address itself: the kernel does. Safe in a signal handler, but sets errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { NL_READ_CACHE_BYTES = 2048 }; /* it divides a page */

/* The bytes that were read last. It starts as zero. */
typedef struct {
    uintptr_t end;
    char bytes[NL_READ_CACHE_BYTES];
} nl_read_cache;

bool nl_safe_read(nl_read_cache *cache, uintptr_t address, uintptr_t *word);

static inline void *nl_pointer_to(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

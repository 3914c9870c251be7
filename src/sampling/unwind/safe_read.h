/* Reads memory that may not be there. Unwinding follows what a program's tables say, and those of hand-written kernels
 * are often wrong, so it never reads an address itself: the kernel does, through
 * /proc/self/mem. Some sandboxes kill a process for process_vm_readv. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NL_READ_CACHE_BYTES = 2048 }; /* it divides a page */

/* The bytes that were read last. It starts as zero. */
typedef struct {
    uintptr_t end;
    char bytes[NL_READ_CACHE_BYTES];
} nl_read_cache;

/* Opens that file, or opens it again if the program has closed it. False if it cannot. */
bool nl_safe_read_prepare(void);

/* In a forked child, for which the file would show its parent. */
void nl_safe_read_close(void);

/* These two are safe in a signal handler, but set errno. The first returns how many bytes were there. */
size_t nl_safe_copy(void *to, uintptr_t from, size_t bytes);
bool nl_safe_read(nl_read_cache *cache, uintptr_t address, uintptr_t *word);

static inline void *nl_pointer_to(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

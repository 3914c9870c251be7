/* Reads memory that may not be there. Unwinding follows what a program's tables say, and those of hand-written kernels
 * are often wrong, so it never reads an address itself: the kernel does. Safe in a signal handler, but sets errno. */
#ifndef NL_UNWIND_PEEK_H
#define NL_UNWIND_PEEK_H

#include <stdbool.h>
#include <stdint.h>

enum { NL_WINDOW_BYTES = 2048 }; /* it divides a page */

/* The stretch that was read last. It starts as zero. */
typedef struct {
    uintptr_t end;
    char bytes[NL_WINDOW_BYTES];
} nl_peephole;

bool nl_peek(nl_peephole *window, uintptr_t address, uintptr_t *word);

static inline void *nl_pointer_to(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

#endif

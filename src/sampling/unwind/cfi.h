/* Call frame information (CFI) is the compiler's table of how to find a function's caller. A *row* of it holds for one
 * address of the code. Its *canonical frame address* (CFA) is where the frame ends: the caller's stack pointer.
 *
 * Asking libunwind for a row takes some microseconds, and is not safe in a signal handler. So rows are cached, and a
 * handler only reads the cache. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "sampling/unwind/libraries.h"

/* What the CFA is counted from. */
typedef enum {
    NL_NO_CFI,
    NL_OUTERMOST,
    NL_FROM_STACK_POINTER,
    NL_FROM_FRAME_POINTER,
    NL_THROUGH_FRAME_POINTER /* it is stored there, by a function that has realigned its stack */
} nl_cfa_base;

enum { NL_IN_REGISTER = 0 };

typedef struct {
    nl_cfa_base kind;
    int32_t offset;
    /* Where the return address and the caller's frame pointer are saved, from the CFA; or NL_IN_REGISTER. In a
     * realigned frame the second is where the frame pointer points. */
    int32_t return_offset, saved_offset;
    uint32_t from_start; /* the address, less that of the function */
} nl_cfi_row;

/* NULL, or why stacks cannot be unwound here. */
const char *nl_cfi_start(void);

typedef struct {
    uintptr_t start, end;
} nl_code_range;

/* Asks libunwind; with `range`, also for the addresses around this one that have the same row. It takes up to 16 kB of
 * stack. */
nl_cfi_row nl_cfi_query(const nl_library *library, uintptr_t address, nl_code_range *range);

/* Safe in a signal handler. */
bool nl_cfi_cached_row(uintptr_t address, nl_cfi_row *row);

/* Asks libunwind only if the row is not cached. */
nl_cfi_row nl_cfi_row_at(uintptr_t address);

/* Caches the row for the code around an address too, where that has the same. For one that a signal has interrupted. */
void nl_cfi_learn_around(uintptr_t address);

/* How to get from a function's frame to its caller's, at one address of its code. libunwind works that out, which takes
 * some microseconds, and the rule is kept. All but nl_cfi_start is safe in a signal handler. */
#ifndef NL_SAMPLING_UNWIND_CFI_H
#define NL_SAMPLING_UNWIND_CFI_H

#include <stdint.h>

#include "sampling/unwind/libraries.h"

/* Where the frame ends, just past its return address. */
typedef enum {
    NL_NO_CFI,
    NL_OUTERMOST,
    NL_FROM_STACK_POINTER,
    NL_FROM_FRAME_POINTER,
    NL_THROUGH_FRAME_POINTER /* it is stored there, by a function that has realigned its stack */
} nl_cfa_base;

typedef struct {
    nl_cfa_base kind;
    int32_t offset;
    int32_t saved_offset; /* of the caller's frame pointer from the end, or 0 if that is still in its register. In a
                             realigned frame it is where the frame pointer points */
    uint32_t from_start;  /* the address, less that of the function */
} nl_cfi_row;

/* NULL, or why stacks cannot be unwound here. */
const char *nl_cfi_start(void);

/* Asks libunwind. It takes up to 16 kB of stack. */
nl_cfi_row nl_cfi_query(const nl_library *library, uintptr_t address);

/* Asks it only if the rule is not kept. */
nl_cfi_row nl_cfi_row_at(uintptr_t address);

#endif

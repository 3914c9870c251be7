/* How to get from a function's frame to its caller's, at one address of its code. libunwind works that out, which takes
 * some microseconds, and the rule is kept. All but nl_rules_start is safe in a signal handler. */
#ifndef NL_UNWIND_RULE_H
#define NL_UNWIND_RULE_H

#include <stdint.h>

#include "unwind/libraries.h"

/* Where the frame ends, just past its return address. */
typedef enum {
    NL_NO_RULE,
    NL_OUTERMOST,
    NL_FROM_STACK_POINTER,
    NL_FROM_FRAME_POINTER,
    NL_THROUGH_FRAME_POINTER /* it is stored there, by a function that has realigned its stack */
} nl_rule_kind;

typedef struct {
    nl_rule_kind kind;
    int32_t offset;
    int32_t saved_offset; /* of the caller's frame pointer from the end, or 0 if that is still in its register. In a
                             realigned frame it is where the frame pointer points */
    uint32_t from_start;  /* the address, less that of the function */
} nl_rule;

/* NULL, or why stacks cannot be unwound here. */
const char *nl_rules_start(void);

/* Asks libunwind. It takes up to 16 kB of stack. */
nl_rule nl_rule_learn(const nl_library *library, uintptr_t address);

/* Asks it only if the rule is not kept. */
nl_rule nl_rule_at(uintptr_t address);

#endif

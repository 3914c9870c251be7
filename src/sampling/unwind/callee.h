/* Who calls whom, as far as the instructions tell. Memory is read as in safe_read.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The function, behind any stub of the linker's; or 0 unless the instruction names it. */
uintptr_t nl_callee_before(uintptr_t return_address);

/* Whether those bytes can be read as a call through a pointer. */
bool nl_may_follow_indirect_call(uintptr_t return_address);

/* These two look at the start of a function, and are for one thread at a time. Whether it has what looks like a jump to
 * another, as a tail call is; and the return address of its first call of another, or 0. */
bool nl_may_jump_to(uintptr_t function, uintptr_t target);
uintptr_t nl_first_call_of(uintptr_t function, uintptr_t target);

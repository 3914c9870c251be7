/* What the instruction before a return address has called. Memory is read as in safe_read.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The function, behind any stub of the linker's; or 0 unless the instruction names it. */
uintptr_t nl_callee_before(uintptr_t return_address);

/* Whether those bytes can be read as a call of any kind. */
bool nl_may_follow_call(uintptr_t return_address);

/* Part of arch/arch.h. */
#pragma once

#include <stdint.h>

enum { NL_PUSHED_BY_CALL = 0, NL_CODE_ALIGNMENT = 1, NL_REORDERS_LOADS = 1 };

#define NL_CLOCK_SOURCE "" /* which the kernel never names */

#define NL_END_OF_OWN_FRAME() ((uintptr_t)__builtin_frame_address(0))

static inline uint64_t nl_cycles(void)
{
    return 0;
}

static inline uintptr_t nl_plain_address(uintptr_t return_address)
{
    return return_address;
}

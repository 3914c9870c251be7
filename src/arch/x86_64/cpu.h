/* Part of arch/arch.h. */
#pragma once

#include <stdint.h>

enum { NL_PUSHED_BY_CALL = 8, NL_CODE_ALIGNMENT = 1, NL_REORDERS_LOADS = 0 };

#define NL_CLOCK_SOURCE "tsc"

#define NL_UNW_HEADER <libunwind-x86_64.h>
#define NL_UNW_CODE UNW_X86_64_RIP
#define NL_UNW_STACK_POINTER UNW_X86_64_RSP
#define NL_UNW_FRAME_POINTER UNW_X86_64_RBP
#define NL_UNW_LINK (-1)
#define NL_UNW_SIGNING_OPCODE 0

#define NL_END_OF_OWN_FRAME() ((uintptr_t)__builtin_frame_address(0) + 2 * sizeof(uintptr_t))

static inline uint64_t nl_cycles(void)
{
    return __builtin_ia32_rdtsc();
}

static inline uintptr_t nl_plain_address(uintptr_t return_address)
{
    return return_address;
}

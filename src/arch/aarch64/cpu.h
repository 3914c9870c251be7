/* Part of arch/arch.h. */
#pragma once

#include <stdint.h>

enum { NL_PUSHED_BY_CALL = 0, NL_CODE_ALIGNMENT = 4, NL_REORDERS_LOADS = 1 };

#define NL_CLOCK_SOURCE "arch_sys_counter"

#define NL_UNW_HEADER <libunwind-aarch64.h>
#define NL_UNW_CODE UNW_AARCH64_PC
#define NL_UNW_STACK_POINTER UNW_AARCH64_SP
#define NL_UNW_FRAME_POINTER UNW_AARCH64_X29
#define NL_UNW_LINK UNW_AARCH64_X30
#define NL_UNW_SIGNING_OPCODE 0x2d /* DW_CFA_AARCH64_negate_ra_state */

/* The frame record may lie anywhere in the frame, so only the compiler knows. */
#ifdef __clang__
#define NL_END_OF_OWN_FRAME() ((uintptr_t)__builtin_sponentry())
#else
#define NL_END_OF_OWN_FRAME() ((uintptr_t)__builtin_dwarf_cfa())
#endif

/* It ticks from 25 to 1,000 times a microsecond. As with x86-64's, no barrier keeps it from being read a little early.
 */
static inline uint64_t nl_cycles(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

/* The hint is xpaclri, which does nothing on a processor that does not sign. */
static inline uintptr_t nl_plain_address(uintptr_t return_address)
{
    register uintptr_t link __asm__("x30") = return_address;
    __asm__("hint #7" : "+r"(link));
    return link;
}

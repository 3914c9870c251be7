#include <string.h>
#include <sys/auxv.h>

#include "arch/arch.h"

/* Not swapcontext, which makes system calls, and which the address sanitizer warns of. The hint is `bti c`. */
__asm__(".pushsection .text\n"
        ".balign 4\n"
        ".globl nl_call_on_stack\n"
        ".hidden nl_call_on_stack\n"
        ".type nl_call_on_stack, %function\n"
        "nl_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    hint #34\n"
        "    stp x29, x30, [sp, #-16]!\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset x29, -16\n"
        "    .cfi_offset x30, -8\n"
        "    mov x29, sp\n"
        "    .cfi_def_cfa_register x29\n"
        "    mov sp, x0\n"
        "    mov x0, x2\n"
        "    blr x1\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], #16\n"
        "    .cfi_def_cfa sp, 0\n"
        "    .cfi_restore x29\n"
        "    .cfi_restore x30\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size nl_call_on_stack, . - nl_call_on_stack\n"
        ".popsection\n");

nl_registers nl_registers_at_signal(const ucontext_t *context)
{
    const mcontext_t *saved = &context->uc_mcontext;
    return (nl_registers){.code = saved->pc,
                          .stack_pointer = saved->sp,
                          .frame_pointer = saved->regs[29],
                          .link = saved->regs[30],
                          .descriptor = -1};
}

/* The C library names none, so handlers return to the vDSO's `mov x8, #SYS_rt_sigreturn; svc #0`. */
uintptr_t nl_signal_return_address(const struct sigaction *action)
{
    enum { HAS_RESTORER = 0x04000000, SMALLEST_PAGE = 4096 };
    static const uint32_t sigreturn[] = {0xd2801168, 0xd4000001};
    if (action->sa_flags & HAS_RESTORER)
        return (uintptr_t)action->sa_restorer;
    const void *vdso = (const void *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-no-int-to-ptr) */
    return vdso ? (uintptr_t)memmem(vdso, SMALLEST_PAGE, sigreturn, sizeof sigreturn) : 0;
}

/* The handler saves that address wherever it likes, and no action holds it. */
bool nl_may_be_signal_frame(const uintptr_t words[NL_SIGNAL_FRAME_WORDS])
{
    (void)words;
    return true;
}

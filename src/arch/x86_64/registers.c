#include "arch/arch.h"

/* Not swapcontext, which makes system calls, and which the address sanitizer warns of. */
__asm__(".pushsection .text\n"
        ".globl nl_call_on_stack\n"
        ".hidden nl_call_on_stack\n"
        ".type nl_call_on_stack, @function\n"
        "nl_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    mov %rdi, %rsp\n"
        "    mov %rdx, %rdi\n"
        "    call *%rsi\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size nl_call_on_stack, . - nl_call_on_stack\n"
        ".popsection\n");

nl_registers nl_registers_at_signal(const ucontext_t *context)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    return (nl_registers){.code = (uintptr_t)saved[REG_RIP],
                          .stack_pointer = (uintptr_t)saved[REG_RSP],
                          .frame_pointer = (uintptr_t)saved[REG_RBP],
                          .descriptor = (int)saved[REG_RDI]};
}

uintptr_t nl_signal_return_address(const struct sigaction *action)
{
    return (uintptr_t)action->sa_restorer;
}

/* The context follows the return address, and its uc_link is NULL. */
bool nl_may_be_signal_frame(const uintptr_t words[NL_SIGNAL_FRAME_WORDS])
{
    return !words[2];
}

/* A processor of which nothing is known: work stays on the stack that it is on, and no instruction is recognised. */
#include "arch/arch.h"

void nl_call_on_stack(void *top, void (*function)(void *context), void *context)
{
    (void)top;
    function(context);
}

nl_registers nl_registers_at_signal(const ucontext_t *context)
{
    (void)context;
    return (nl_registers){.descriptor = -1};
}

uintptr_t nl_signal_return_address(const struct sigaction *action)
{
    (void)action;
    return 0;
}

bool nl_may_be_signal_frame(const uintptr_t words[NL_SIGNAL_FRAME_WORDS])
{
    (void)words;
    return true;
}

nl_call_instruction nl_decode_call(const unsigned char code[NL_CALL_BYTES], uintptr_t address)
{
    (void)code, (void)address;
    return (nl_call_instruction){0};
}

uintptr_t nl_decode_jump(const unsigned char code[NL_CALL_BYTES], uintptr_t address)
{
    (void)code, (void)address;
    return 0;
}

nl_stub nl_decode_stub(const unsigned char code[NL_STUB_BYTES], uintptr_t address)
{
    (void)code, (void)address;
    return (nl_stub){0};
}

/* All that depends on the processor. A folder beside this file supplies it for each architecture; `other` lets the rest
 * be built without a cycle counter or stacks. A folder's cpu.h has what must be inline or constant:
 *
 *   nl_cycles()            the cycle counter, at any rate, or always 0
 *   nl_plain_address(a)    a return address without its signature
 *   NL_END_OF_OWN_FRAME()  the stack pointer that the calling function's caller had
 *   NL_PUSHED_BY_CALL      the bytes that a call puts on the stack: 0 if it leaves the return address in a register
 *   NL_CODE_ALIGNMENT      of instructions
 *   NL_REORDERS_LOADS      whether a load may pass an earlier one (docs/ordering.md)
 *   NL_CLOCK_SOURCE        the kernel's name for the cycle counter
 *   NL_UNW_...             libunwind's header, its numbers of four registers, and an opcode that it may not know
 *
 * The rest is portable C, given what every supported ABI promises:
 *
 *   a shim's jump   integers and pointers each take one register or one word of the stack, so an entry can pass on
 *                   arguments whose types it does not know (adapters/shared/shim.h)
 *   a patched slot  a call between libraries loads its target from one aligned word of data, so no code is rewritten
 *                   (loader/got_patch.h)
 *   a frame record  a frame pointer leads to the caller's frame pointer, which the return address follows
 *
 * The size of a page is always asked of the kernel. All of this is safe in a signal handler. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#if defined(__x86_64__) && defined(__LP64__)
#include "arch/x86_64/cpu.h"
#elif defined(__aarch64__) && defined(__AARCH64EL__) && defined(__LP64__)
#include "arch/aarch64/cpu.h"
#else
#include "arch/other/cpu.h"
#endif

/* --- Stacks and signals --- */

/* `top` is the end of the stack, a multiple of 16. */
void nl_call_on_stack(void *top, void (*function)(void *context), void *context);

typedef struct {
    uintptr_t code, stack_pointer, frame_pointer;
    uintptr_t link; /* the link register, or 0 */
    int descriptor; /* the first argument of a system call that has just returned; -1 if the result has replaced it */
} nl_registers;

nl_registers nl_registers_at_signal(const ucontext_t *context);

/* The address that this action's handler returns to, or 0 if that is not known. */
uintptr_t nl_signal_return_address(const struct sigaction *action);

/* Whether words of the stack that start with that address may be a handler's, and no mere copy of an action. */
enum { NL_SIGNAL_FRAME_WORDS = 3 };
bool nl_may_be_signal_frame(const uintptr_t words[NL_SIGNAL_FRAME_WORDS]);

/* --- Instructions. Each function gets a copy of the code, and the address that it was copied from. --- */

enum { NL_CALL_BYTES = 8, NL_STUB_BYTES = 24 };

typedef struct {
    uintptr_t target;     /* if the instruction names it, else 0 */
    uintptr_t slot;       /* if it names the word that holds the target, else 0 */
    bool may_be_indirect; /* it can be read as a call through a pointer */
} nl_call_instruction;

/* The one that this code ends with. */
nl_call_instruction nl_decode_call(const unsigned char code[NL_CALL_BYTES], uintptr_t address);

/* The target of a jump that this code starts with, or 0. */
uintptr_t nl_decode_jump(const unsigned char code[NL_CALL_BYTES], uintptr_t address);

/* The linker's few instructions that jump through a slot, and leave the stack as it is. */
typedef struct {
    uintptr_t slot; /* 0 if this code does not start with a stub */
    uint32_t bytes;
} nl_stub;

nl_stub nl_decode_stub(const unsigned char code[NL_STUB_BYTES], uintptr_t address);

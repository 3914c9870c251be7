#include <string.h>

#include "arch/aarch64/encoding.h"
#include "arch/arch.h"

static uint32_t instruction_at(const unsigned char *code, size_t offset)
{
    uint32_t instruction;
    memcpy(&instruction, code + offset, sizeof instruction);
    return instruction;
}

nl_call_instruction nl_decode_call(const unsigned char code[NL_CALL_BYTES], uintptr_t address)
{
    enum { LAST = NL_CALL_BYTES - 4 };
    uint32_t call = instruction_at(code, LAST);
    return (nl_call_instruction){.target = nl_a64_is(call, NL_A64_BL) ? nl_a64_branch_target(call, address + LAST) : 0,
                                 .may_be_indirect = nl_a64_is(call, NL_A64_BLR)};
}

uintptr_t nl_decode_jump(const unsigned char code[NL_CALL_BYTES], uintptr_t address)
{
    uint32_t jump = instruction_at(code, 0);
    return nl_a64_is(jump, NL_A64_B) ? nl_a64_branch_target(jump, address) : 0;
}

/* [bti c]; adrp x16, page; ldr x17, [x16, offset]; add x16, x16, offset; [autia1716]; br x17 */
nl_stub nl_decode_stub(const unsigned char code[NL_STUB_BYTES], uintptr_t address)
{
    uint32_t start = nl_a64_is(instruction_at(code, 0), NL_A64_HINT) ? 4 : 0;
    uint32_t page = instruction_at(code, start), load = instruction_at(code, start + 4);
    uint32_t last = start + (nl_a64_is(instruction_at(code, start + 12), NL_A64_HINT) ? 16 : 12);
    if (!nl_a64_is(page, NL_A64_ADRP) || !nl_a64_is(load, NL_A64_LDR) ||
        !nl_a64_is(instruction_at(code, start + 8), NL_A64_ADD) || !nl_a64_is(instruction_at(code, last), NL_A64_BR))
        return (nl_stub){0};
    return (nl_stub){.slot = nl_a64_relative_address(page, address + start) + nl_a64_offset(load), .bytes = last + 4};
}

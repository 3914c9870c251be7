/* Instructions vary in length, so bytes that can be read as one may be parts of others. */
#include <string.h>

#include "arch/arch.h"

enum { CALL = 0xe8, JUMP = 0xe9, SHORT_JUMP = 0xeb, THROUGH_MEMORY = 0xff, CALL_BY_SLOT = 0x15, JUMP_BY_SLOT = 0x25 };

/* The last four bytes of an instruction that ends this far into the code. They count from its end. */
static uintptr_t operand(const unsigned char *code, uintptr_t address, size_t end)
{
    int32_t distance;
    memcpy(&distance, code + end - sizeof distance, sizeof distance);
    return address + end + (uintptr_t)(intptr_t)distance;
}

nl_call_instruction nl_decode_call(const unsigned char code[NL_CALL_BYTES], uintptr_t address)
{
    enum { LONGEST_CALL = 7, KIND_BITS = 0x38, IS_CALL = 0x10 };
    const unsigned char *end = code + NL_CALL_BYTES;
    nl_call_instruction call = {0};
    if (end[-5] == CALL)
        call.target = operand(code, address, NL_CALL_BYTES);
    if (end[-6] == THROUGH_MEMORY && end[-5] == CALL_BY_SLOT)
        call.slot = operand(code, address, NL_CALL_BYTES);
    for (int length = 2; length <= LONGEST_CALL; length++)
        call.may_be_indirect |= end[-length] == THROUGH_MEMORY && (end[1 - length] & KIND_BITS) == IS_CALL;
    return call;
}

uintptr_t nl_decode_jump(const unsigned char code[NL_CALL_BYTES], uintptr_t address)
{
    return code[0] == JUMP         ? operand(code, address, 5)
           : code[0] == SHORT_JUMP ? address + 2 + (uintptr_t)(int8_t)code[1]
                                   : 0;
}

nl_stub nl_decode_stub(const unsigned char code[NL_STUB_BYTES], uintptr_t address)
{
    static const unsigned char landing[] = {0xf3, 0x0f, 0x1e, 0xfa}, bounds_prefix = 0xf2;
    uint32_t start = memcmp(code, landing, sizeof landing) == 0 ? sizeof landing : 0;
    start += code[start] == bounds_prefix;
    if (code[start] != THROUGH_MEMORY || code[start + 1] != JUMP_BY_SLOT)
        return (nl_stub){0};
    return (nl_stub){.slot = operand(code, address, start + 6), .bytes = start + 6};
}

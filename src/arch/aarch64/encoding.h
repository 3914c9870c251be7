/* The few A64 instructions that we read. Each is one little-endian word. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A mask, and the bits that an instruction of this kind has under it. */
#define NL_A64_B 0xfc000000, 0x14000000
#define NL_A64_BL 0xfc000000, 0x94000000
#define NL_A64_BR 0xfffffc1f, 0xd61f0000
#define NL_A64_BLR 0xfefff000, 0xd63f0000  /* also with a signed target */
#define NL_A64_HINT 0xfffff01f, 0xd503201f /* nop, bti, and some checks of signatures */
#define NL_A64_ADR 0x9f000000, 0x10000000
#define NL_A64_ADRP 0x9f000000, 0x90000000
#define NL_A64_ADD 0xffc00000, 0x91000000
#define NL_A64_LDR 0xffc00000, 0xf9400000
#define NL_A64_MOVZ 0xff800000, 0xd2800000
#define NL_A64_MOVK 0xff800000, 0xf2800000

static inline bool nl_a64_is(uint32_t instruction, uint32_t mask, uint32_t bits)
{
    return (instruction & mask) == bits;
}

static inline uint64_t nl_a64_field(uint32_t instruction, int lowest_bit, int bits)
{
    return instruction >> lowest_bit & ((1u << bits) - 1);
}

static inline uint64_t nl_a64_signed_field(uint32_t instruction, int lowest_bit, int bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (nl_a64_field(instruction, lowest_bit, bits) ^ sign) - sign;
}

/* Of B and BL. */
static inline uint64_t nl_a64_branch_target(uint32_t instruction, uint64_t address)
{
    return address + 4 * nl_a64_signed_field(instruction, 0, 26);
}

/* Of ADR and ADRP. The pages of the second have 4 KiB, whatever the kernel's have. */
static inline uint64_t nl_a64_relative_address(uint32_t instruction, uint64_t address)
{
    uint64_t distance = 4 * nl_a64_signed_field(instruction, 5, 19) + nl_a64_field(instruction, 29, 2);
    return nl_a64_is(instruction, NL_A64_ADRP) ? (address / 4096 + distance) * 4096 : address + distance;
}

/* Of ADD and LDR. */
static inline uint64_t nl_a64_offset(uint32_t instruction)
{
    return nl_a64_field(instruction, 10, 12) * (nl_a64_is(instruction, NL_A64_LDR) ? 8 : 1);
}

#include "arch/entry_point.h"

#include "arch/aarch64/encoding.h"

enum { LONGEST_START = 128 };

static uint32_t instruction_at(const nl_executable *program, uint64_t address)
{
    uint32_t instruction = 0;
    program->read(program->file, address, &instruction, sizeof instruction);
    return instruction;
}

/* What x0 holds after an instruction. It may be built from constants, or loaded from the global offset table. */
static uint64_t next_x0(const nl_executable *program, uint64_t address, uint64_t x0)
{
    uint32_t instruction = instruction_at(program, address);
    uint64_t constant = nl_a64_field(instruction, 5, 16) << 16 * nl_a64_field(instruction, 21, 2), loaded = 0;
    if (nl_a64_field(instruction, 0, 5) != 0) /* the register that it writes */
        return x0;
    if (nl_a64_is(instruction, NL_A64_ADR) || nl_a64_is(instruction, NL_A64_ADRP))
        return nl_a64_relative_address(instruction, address);
    if (nl_a64_is(instruction, NL_A64_ADD))
        return x0 + nl_a64_offset(instruction);
    if (nl_a64_is(instruction, NL_A64_MOVZ))
        return constant;
    if (nl_a64_is(instruction, NL_A64_MOVK))
        return x0 | constant;
    if (nl_a64_is(instruction, NL_A64_LDR))
        program->read(program->file, x0 + nl_a64_offset(instruction), &loaded, sizeof loaded);
    return loaded;
}

/* Unless the program is position-independent, _start may hand over a jump of its own, which leads to main. */
static uint64_t past_jump(const nl_executable *program, uint64_t address)
{
    uint64_t at = nl_a64_is(instruction_at(program, address), NL_A64_HINT) ? address + 4 : address;
    uint32_t jump = instruction_at(program, at);
    bool is_in_start = address - program->entry < LONGEST_START;
    return is_in_start && nl_a64_is(jump, NL_A64_B) ? nl_a64_branch_target(jump, at) : address;
}

/* The first call of glibc's _start is that of __libc_start_main, with main in x0. */
uint64_t nl_aarch64_main_address(const nl_executable *program)
{
    uint64_t x0 = 0;
    for (uint64_t at = program->entry; at < program->entry + LONGEST_START; at += 4) {
        if (nl_a64_is(instruction_at(program, at), NL_A64_BL))
            return past_jump(program, x0);
        x0 = next_x0(program, at, x0);
    }
    return 0;
}

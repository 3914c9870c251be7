#include "arch/entry_point.h"

#include <string.h>

/* glibc's _start ends by loading main into %rdi, and calling __libc_start_main. */
uint64_t nl_x86_64_main_address(const nl_executable *program)
{
    static const unsigned char load_relative[] = {0x48, 0x8d, 0x3d}, load_absolute[] = {0x48, 0xc7, 0xc7};
    enum { LONGEST_START = 48, LOAD_BYTES = 7 };
    unsigned char code[LONGEST_START + LOAD_BYTES] = {0};
    program->read(program->file, program->entry, code, sizeof code);
    for (size_t at = 0; at < LONGEST_START; at++) {
        int32_t operand;
        memcpy(&operand, code + at + sizeof load_relative, sizeof operand);
        unsigned char next = code[at + LOAD_BYTES];
        if (next != 0xff && next != 0xe8 && next != 0x67) /* the forms of a call */
            continue;
        if (memcmp(code + at, load_relative, sizeof load_relative) == 0)
            return program->entry + at + LOAD_BYTES + (uint64_t)(int64_t)operand;
        if (memcmp(code + at, load_absolute, sizeof load_absolute) == 0)
            return (uint32_t)operand;
    }
    return 0;
}

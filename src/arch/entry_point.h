/* Where `main` is in a program that has no symbols. The program may be another machine's, so every build has this for
 * every architecture. */
#pragma once

#include <elf.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* Copies what the file has for that address, and leaves alone the bytes that it lacks. */
    void (*read)(void *file, uint64_t address, void *to, size_t bytes);
    void *file;
    uint64_t entry;
} nl_executable;

uint64_t nl_x86_64_main_address(const nl_executable *program);
uint64_t nl_aarch64_main_address(const nl_executable *program);

/* The address that the code at the entry point hands to the C library as its first argument; 0 if that cannot be told.
 */
static inline uint64_t nl_main_address(int elf_machine, const nl_executable *program)
{
    return elf_machine == EM_X86_64    ? nl_x86_64_main_address(program)
           : elf_machine == EM_AARCH64 ? nl_aarch64_main_address(program)
                                       : 0;
}

#include "sampling/unwind/cfi.h"

const char *nl_cfi_start(void)
{
    return "this nestlog has no unwinder, which takes a shared build on x86-64 or AArch64 with libunwind and "
           "elfutils' libdw";
}

nl_cfi_row nl_cfi_query(const nl_library *library, uintptr_t address, nl_code_range *range)
{
    (void)library;
    if (range)
        *range = (nl_code_range){.start = address, .end = address + 1};
    return (nl_cfi_row){0};
}

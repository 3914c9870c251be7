#include "sampling/symbols/elf_file.h"

nl_elf_file *nl_elf_file_open(const nl_address *address)
{
    (void)address;
    return NULL;
}

void nl_elf_file_close(nl_elf_file *file)
{
    (void)file;
}

const char *nl_elf_file_symbol(const nl_elf_file *file, const nl_address *address)
{
    (void)file, (void)address;
    return NULL;
}

char *nl_elf_symbol_at(const char *path, uint64_t offset)
{
    (void)path, (void)offset;
    return NULL;
}

int nl_elf_file_frames(const nl_elf_file *file, uint64_t offset, nl_source_frame frames[NL_MOST_INLINED],
                       const char **folder)
{
    (void)file, (void)offset, (void)frames, (void)folder;
    return 0;
}

bool nl_elf_summarize(const char *path, nl_elf_summary *summary)
{
    (void)path, (void)summary;
    return false;
}

bool nl_has_elfutils(void)
{
    return false;
}

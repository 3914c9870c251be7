#include "symbols/code_file.h"

nl_code_file *nl_code_file_open(const nl_address *address)
{
    (void)address;
    return NULL;
}

void nl_code_file_close(nl_code_file *file)
{
    (void)file;
}

const char *nl_code_file_symbol(const nl_code_file *file, const nl_address *address)
{
    (void)file, (void)address;
    return NULL;
}

int nl_code_file_frames(const nl_code_file *file, uint64_t offset, nl_source_frame frames[NL_MOST_INLINED])
{
    (void)file, (void)offset, (void)frames;
    return 0;
}

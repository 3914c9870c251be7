#include <unistd.h>

#include "io/gzip.h"

bool nl_gzip_is_there(void)
{
    return false;
}

FILE *nl_gzip_open_input(int descriptor, bool *is_compressed)
{
    *is_compressed = false;
    FILE *file = fdopen(descriptor, "r");
    if (!file)
        close(descriptor);
    return file;
}

FILE *nl_gzip_open_output(FILE *file)
{
    (void)file;
    return NULL;
}

#include "rawdata/address.h"

#include <stdlib.h>
#include <string.h>

bool nl_address_parse(const char *text, nl_address *address)
{
    char *rest;
    address->offset = strtoull(text, &rest, 16);
    address->function = strtoull(rest, &rest, 16);
    const char *space = rest != text && *rest == ' ' ? strchr(rest + 1, ' ') : NULL;
    address->build_id = rest + 1;
    address->library = space ? space + 1 : "";
    return space;
}

void nl_add_bare_name(nl_string *name, const nl_address *address)
{
    nl_string_format(name, "%s" NL_BEFORE_OFFSET "%llx", basename(address->library),
                     (unsigned long long)address->function);
}

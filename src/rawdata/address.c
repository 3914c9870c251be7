#include "rawdata/address.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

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

bool nl_python_address_parse(const char *text, nl_python_address *address)
{
    if (!nl_text_starts(text, NL_PYTHON_ADDRESS))
        return false;
    char *rest;
    address->line = (uint32_t)strtoul(text + strlen(NL_PYTHON_ADDRESS), &rest, 10);
    address->is_users = strtoul(rest, &rest, 10);
    const char *first_end = strchr(rest, '\n'), *second_end = first_end ? strchr(first_end + 1, '\n') : NULL;
    if (!second_end || *rest != ' ')
        return false;
    address->function = rest + 1;
    address->file = first_end + 1;
    address->library = second_end + 1;
    return true;
}

void nl_add_bare_name(nl_string *name, const nl_address *address)
{
    nl_string_format(name, "%s" NL_BEFORE_OFFSET "%llx", basename(address->library),
                     (unsigned long long)address->function);
}

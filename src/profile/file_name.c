#include "profile/file_name.h"

#include <string.h>

#include "base/lookup.h"

static size_t number_length(const char *text)
{
    return strspn(text, "0123456789#");
}

/* Passes one character, or one number, for which it gives #. */
static unsigned char next_symbol(const char **text)
{
    size_t length = number_length(*text);
    unsigned char symbol = length ? '#' : (unsigned char)**text;
    *text += length ? length : symbol != '\0';
    return symbol;
}

int nl_file_names_compare(const char *a, const char *b)
{
    for (;;) {
        unsigned char left = next_symbol(&a), right = next_symbol(&b);
        if (left != right || !left)
            return NL_COMPARE(left, right);
    }
}

uint64_t nl_file_name_hash(const char *name)
{
    uint64_t hash = NL_HASH_START;
    for (unsigned char symbol; (symbol = next_symbol(&name));)
        hash = nl_hash_bytes(hash, &symbol, 1);
    return hash;
}

void nl_file_names_join(nl_string *joined, const char *a, const char *b)
{
    while (*a) {
        const char *in_a = a, *in_b = b;
        next_symbol(&a);
        next_symbol(&b);
        size_t length = (size_t)(a - in_a);
        if (length == (size_t)(b - in_b) && memcmp(in_a, in_b, length) == 0)
            nl_string_add_bytes(joined, in_a, length);
        else
            nl_string_add_char(joined, '#');
    }
}

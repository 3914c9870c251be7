#include "profile/file_name.h"

#include <string.h>

#include "base/array.h"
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

bool nl_file_name_widen(char *name, const char *other)
{
    bool has_changed = false;
    for (const char *own = name; *own;) {
        const char *in_own = own, *in_other = other;
        next_symbol(&own);
        next_symbol(&other);
        size_t length = (size_t)(own - in_own);
        if (length == (size_t)(other - in_other) && memcmp(in_own, in_other, length) == 0) {
            name = (char *)memmove(name, in_own, length) + length;
        } else {
            has_changed |= length > 1 || *in_own != '#';
            *name++ = '#';
        }
    }
    *name = '\0';
    return has_changed;
}

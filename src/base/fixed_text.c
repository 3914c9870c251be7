#include "base/fixed_text.h"

void nl_fixed_add(nl_fixed_text *to, const char *text)
{
    while (*text && to->length < sizeof to->text - 1)
        to->text[to->length++] = *text++;
    to->text[to->length] = '\0';
}

void nl_fixed_add_number(nl_fixed_text *to, uint64_t number)
{
    char digits[24] = "", *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    nl_fixed_add(to, first);
}

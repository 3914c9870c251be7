#include "io/json.h"

#include <math.h>

#include "base/text.h"

void nl_json_text(nl_string *json, const char *before, const char *text)
{
    nl_string_add(json, before);
    nl_string_add_char(json, '"');
    for (size_t length; *text; text += NL_MAX(length, 1)) {
        if (!(length = nl_text_printable(text)))
            nl_string_format(json, "\\\\x%02x", (unsigned char)*text);
        nl_string_repeat(json, '\\', *text == '"' || *text == '\\');
        nl_string_add_bytes(json, text, length);
    }
    nl_string_add_char(json, '"');
}

void nl_json_number(nl_string *json, const char *before, double value)
{
    nl_string_add(json, before);
    if (isfinite(value))
        nl_string_add_real(json, value);
    else
        nl_string_add(json, "null");
}

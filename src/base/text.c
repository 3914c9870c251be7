#include "base/text.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/switch.h"

static const char blanks[] = NL_BLANKS;

size_t nl_text_character(const char *text, int *code)
{
    *code = (unsigned char)*text;
    if (*code < 0x7f)
        return *code >= ' ' || *code == '\t' || *code == '\n' || *code == '\r';
    if (*code < 0xc2)
        return 0;
    int length = *code < 0xe0 ? 2 : *code < 0xf0 ? 3 : 4;
    *code &= 0xff >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3f);
    }
    int shortest = *code < 0x800 ? 2 : *code < 0x10000 ? 3 : 4;
    bool allowed = (*code >= 0xa0 && *code < 0xd800) || (*code >= 0xe000 && *code < 0xfffe) ||
                   (*code >= 0x10000 && *code <= 0x10ffff);
    return allowed && length == shortest ? (size_t)length : 0;
}

bool nl_text_is_clean(const char *text)
{
    int code;
    for (size_t length; *text; text += length)
        if ((length = nl_text_character(text, &code)) == 0)
            return false;
    return true;
}

void nl_text_clean(nl_string *string, const char *text)
{
    while (*text) {
        int code;
        size_t length = nl_text_character(text, &code);
        if (length)
            nl_string_add_bytes(string, text, length);
        else
            nl_string_format(string, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
}

/* wcwidth would make the output depend on the locale. These are the large blocks of marks and of wide characters. */
static size_t columns_of(int code)
{
    static const int wide[][2] = {{0x1100, 0x115f}, {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},  {0xf900, 0xfaff},
                                  {0xff00, 0xff60}, {0x1f300, 0x1faff}, {0x20000, 0x3ffff}};
    if (code < 0x300)
        return 1;
    for (size_t i = 0; i < NL_COUNT(wide); i++)
        if (code >= wide[i][0] && code <= wide[i][1])
            return 2;
    return code >= 0x370;
}

size_t nl_text_columns(const char *text)
{
    size_t columns = 0;
    while (*text) {
        int code;
        size_t length = nl_text_character(text, &code);
        columns += length ? columns_of(code) : 0;
        text += length ? length : 1;
    }
    return columns;
}

/* These would turn the figures that follow a name around, or break its line. */
static bool changes_layout(int code)
{
    return code < ' ' || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

size_t nl_text_printable(const char *text)
{
    int code;
    size_t length = nl_text_character(text, &code);
    return changes_layout(code) ? 0 : length;
}

void nl_text_escape(nl_string *string, const char *text, const char *marked)
{
    while (*text) {
        size_t length = nl_text_printable(text);
        if (strchr(marked, *text))
            nl_string_add_char(string, '\\');
        if (length)
            nl_string_add_bytes(string, text, length);
        else
            nl_string_format(string, "\\x%02x", (unsigned char)*text);
        text += length ? length : 1;
    }
}

size_t nl_text_show(nl_string *string, const char *text, size_t max_columns)
{
    size_t columns = 0, columns_at_cut = 0;
    uint32_t cut = string->count;
    while (*text && columns <= max_columns) {
        int code;
        size_t length = nl_text_character(text, &code);
        if (length && !changes_layout(code)) {
            nl_string_add_bytes(string, text, length);
            columns += columns_of(code);
        } else {
            uint32_t before = string->count;
            if (*text == '\n' || *text == '\t')
                nl_string_add(string, *text == '\n' ? "\\n" : "\\t");
            else
                nl_string_format(string, "\\x%02x", (unsigned char)*text);
            columns += string->count - before;
            length = 1;
        }
        text += length;
        if (columns + 3 <= max_columns) {
            cut = string->count;
            columns_at_cut = columns;
        }
    }
    if (columns <= max_columns)
        return columns;
    nl_string_cut(string, cut);
    nl_string_add(string, "...");
    return columns_at_cut + 3;
}

bool nl_text_matches(const char *text, const char *pattern)
{
    return strcasestr(text, pattern) || (strpbrk(pattern, "*?") && fnmatch(pattern, text, FNM_CASEFOLD) == 0);
}

char *nl_text_trim(char *text)
{
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length && strchr(blanks, text[length - 1]))
        text[--length] = '\0';
    return text;
}

char *nl_text_next_item(char **rest)
{
    while (*rest) {
        char *item = nl_text_trim(strsep(rest, ","));
        if (*item)
            return item;
    }
    return NULL;
}

bool nl_text_to_real(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && end[strspn(end, blanks)] == '\0' && isfinite(*value);
}

bool nl_text_to_percent(const char *text, double most, double *percent)
{
    char *end;
    double value = strtod(text, &end);
    const char *rest = end + strspn(end, blanks);
    rest += *rest == '%';
    if (end == text || rest[strspn(rest, blanks)] || !(value >= 0 && value <= most))
        return false;
    *percent = value;
    return true;
}

bool nl_text_to_duration(const char *text, double *ns)
{
    static const struct {
        const char *word;
        double ns;
    } units[] = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}};
    char *rest, unit[16];
    double amount = strtod(text, &rest);
    snprintf(unit, sizeof unit, "%s", rest + strspn(rest, " \t"));
    *ns = NAN;
    for (size_t i = 0; i < NL_COUNT(units); i++)
        if (strcasecmp(nl_text_trim(unit), units[i].word) == 0)
            *ns = (rest == text ? 1 : amount) * units[i].ns;
    return *ns >= 0 && isfinite(*ns);
}

bool nl_text_to_patience(const char *text, double *ns)
{
    bool is_on;
    double wanted = 0;
    bool is_good = nl_text_to_switch(text, &is_on) ? !is_on : nl_text_to_duration(text, &wanted) && wanted >= 1e9;
    if (is_good)
        *ns = wanted;
    return is_good;
}

bool nl_text_scan_integer(const char **cursor, nl_u128 *value)
{
    const char *start = *cursor, *at = start;
    uint64_t narrow = 0;
    for (; *at >= '0' && *at <= '9' && at - start < 19; at++)
        narrow = 10 * narrow + (uint64_t)(*at - '0');
    *value = narrow;
    for (; *at >= '0' && *at <= '9'; at++)
        *value = 10 * *value + (unsigned)(*at - '0');
    *cursor = at;
    return at != start && at - start <= 38;
}

#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *nl_string_text(const nl_string *string)
{
    return string->count ? string->items : "";
}

void nl_string_cut(nl_string *string, uint32_t length)
{
    if (length < string->count) {
        string->count = length;
        string->items[length] = '\0';
    }
}

/* Lengthens the string, and returns where the new bytes go. */
static inline char *extend(nl_string *string, size_t length)
{
    if (!NL_RESERVE(string, length + 1))
        return NULL;
    char *added = string->items + string->count;
    string->count += (uint32_t)length;
    added[length] = '\0';
    return added;
}

void nl_string_add_bytes(nl_string *string, const char *bytes, size_t length)
{
    char *added = extend(string, length);
    if (added)
        memcpy(added, bytes, length);
}

void nl_string_add(nl_string *string, const char *text)
{
    nl_string_add_bytes(string, text, strlen(text));
}

void nl_string_add_char(nl_string *string, char character)
{
    char *added = extend(string, 1);
    if (added)
        *added = character;
}

void nl_string_repeat(nl_string *string, char character, size_t times)
{
    char *added = extend(string, times);
    if (added)
        memset(added, character, times);
}

void nl_string_format(nl_string *string, const char *format, ...)
{
    char brief[128];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    char *added = length > 0 ? extend(string, (size_t)length) : NULL;
    if (!added)
        return;
    if ((size_t)length < sizeof brief) {
        memcpy(added, brief, (size_t)length);
        return;
    }
    va_start(arguments, format);
    vsnprintf(added, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

static int digits_in(uint64_t value)
{
    int count = 1;
    for (; value >= 10000; value /= 10000)
        count += 4;
    return count + (value >= 10) + (value >= 100) + (value >= 1000);
}

/* The last `count` digits of the value, two for each division. */
static void add_digits(nl_string *string, uint64_t value, int count)
{
#define TEN(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
    static const char pairs[] =
        TEN("0") TEN("1") TEN("2") TEN("3") TEN("4") TEN("5") TEN("6") TEN("7") TEN("8") TEN("9");
    char *added = extend(string, (size_t)count);
    if (!added)
        return;
    for (; count > 1; count -= 2, value /= 100)
        memcpy(added + count - 2, pairs + 2 * (value % 100), 2);
    if (count)
        *added = (char)('0' + value % 10);
}

/* printf has no 128-bit conversion, and would be most of the cost of writing a profile. */
void nl_string_add_integer(nl_string *string, nl_u128 value)
{
    const uint64_t ten_to_19 = UINT64_C(10000000000000000000);
    uint64_t groups[2];
    int count = 0;
    for (; value > UINT64_MAX; value /= ten_to_19)
        groups[count++] = (uint64_t)(value % ten_to_19);
    add_digits(string, (uint64_t)value, digits_in((uint64_t)value));
    while (count--)
        add_digits(string, groups[count], 19);
}

void nl_string_add_real(nl_string *string, double value)
{
    if (value >= 0 && value < 0x1p63 && value == (double)(int64_t)value) {
        nl_string_add_integer(string, (uint64_t)value);
        return;
    }
    if (value >= 0x1p63 && value < 0x1p127) {
        nl_string_add_integer(string, (nl_u128)value);
        return;
    }
    char brief[32];
    snprintf(brief, sizeof brief, "%.15g", value);
    if (strtod(brief, NULL) != value)
        snprintf(brief, sizeof brief, "%.17g", value);
    nl_string_add(string, brief);
}

void nl_string_add_date(nl_string *string, int64_t seconds)
{
    time_t instant = seconds;
    struct tm parts;
    char text[32];
    if (gmtime_r(&instant, &parts) && strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts))
        nl_string_add(string, text);
}

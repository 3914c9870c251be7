/* A growing C string, and the numbers that go into one. */
#pragma once

#include "base/array.h"

__extension__ typedef unsigned __int128 nl_u128;
typedef NL_ARRAY(char) nl_string;

#define NL_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Never NULL. */
const char *nl_string_text(const nl_string *string);
void nl_string_cut(nl_string *string, uint32_t length);
void nl_string_add_bytes(nl_string *string, const char *bytes, size_t length);
void nl_string_add(nl_string *string, const char *text);
void nl_string_add_char(nl_string *string, char character);
void nl_string_repeat(nl_string *string, char character, size_t times);
void nl_string_format(nl_string *string, const char *format, ...) NL_PRINTF(2);
void nl_string_add_integer(nl_string *string, nl_u128 value);

/* Digits enough to read back as the same double; a whole number gets no point or exponent. Needs the C locale. */
void nl_string_add_real(nl_string *string, double value);

/* "2026-01-31T12:00:00Z", from seconds since 1970. */
void nl_string_add_date(nl_string *string, int64_t seconds);

/* Users' text: any bytes but NUL on the way in, and only harmless UTF-8 on the way out. */
#pragma once

#include <string.h>

#include "base/buffer.h"

static inline bool nl_text_starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The length of the character at `text`, or 0 if it is not UTF-8, is a control character other than tab and the
 * line ends, or is one that XML cannot hold. */
size_t nl_text_character(const char *text, int *code);

/* Whether every character passes that test. */
bool nl_text_is_clean(const char *text);

/* Adds `text` with \xNN for each byte that fails it. */
void nl_text_clean(nl_string *string, const char *text);

/* The length of the character at `text` if it may stand in a line of figures, and else 0. Beyond that test, it may not
 * break the line or turn it around. */
size_t nl_text_printable(const char *text);

/* Adds `text` with \xNN for each byte that may not, and \ before each character of `marked`. */
void nl_text_escape(nl_string *string, const char *text, const char *marked);

/* Adds `text` for one line of a terminal, cut with "..." to `max_columns`. Returns the columns taken. */
size_t nl_text_show(nl_string *string, const char *text, size_t max_columns);

/* The columns that clean text takes on a terminal. */
size_t nl_text_columns(const char *text);

/* Whether it holds `pattern`, in any case of ASCII letters. A pattern with * or ? must match all of it. */
bool nl_text_matches(const char *text, const char *pattern);

/* Drops the blanks around `text`, in place. */
char *nl_text_trim(char *text);

/* The next item of the comma list at *rest, trimmed and ended in place. Skips empty items; NULL at the end. */
char *nl_text_next_item(char **rest);

/* Whether all of `text`, blanks apart, is one finite number. Needs the C locale. */
bool nl_text_to_real(const char *text, double *value);

/* The same for a number from 0 to `most`, with or without a percent sign. Leaves *percent alone if it is none. */
bool nl_text_to_percent(const char *text, double most, double *percent);

/* The same for a time such as 10ms, 90 s, 10m or 1.5h. A unit alone stands for one of it. */
bool nl_text_to_duration(const char *text, double *ns);

/* The watchdog's time, which is 0 if it is off. Leaves *ns alone if the text is neither. */
#define NL_PATIENCE "a time of 1s or more, such as 90s, 10m or 2h"
bool nl_text_to_patience(const char *text, double *ns);

/* Reads decimal digits and moves *cursor past them. False if there are none, or more than 38. */
bool nl_text_scan_integer(const char **cursor, nl_u128 *value);

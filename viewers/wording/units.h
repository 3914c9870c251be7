/* Figures for people: three digits and a unit. What is unknown (NaN) is "?". */
#pragma once

#include "base/buffer.h"

/* "870 ns", "12.3 ms", "4500 s" */
void nl_add_duration(nl_string *string, double ns);

/* The same for a sentence, in which zero has a unit too: "0 s". */
void nl_add_time(nl_string *string, double ns);

/* The same, but from a minute on as "12 min 5 s" or "11 h 58 min". */
void nl_add_long_time(nl_string *string, double ns);

/* "3 s to 812 s", or one of them if both read the same. */
void nl_add_durations(nl_string *string, double least_ns, double most_ns);

/* "12", "2.5", "12345", "1.23M" */
void nl_add_count(nl_string *string, double count);

/* The same, with "~" before an estimate. */
void nl_add_calls(nl_string *string, double calls, bool is_estimate);

/* "1.23 GB" with the unit "B", or "1.23G" with none. Nanoseconds become a duration. */
void nl_add_amount(nl_string *string, double amount, const char *unit);

/* "1.23 GB/s". Nanoseconds a second become "3.80 cores". */
void nl_add_rate(nl_string *string, double per_second, const char *unit);

/* "12.3%" for 0.123 */
void nl_add_percent(nl_string *string, double fraction);

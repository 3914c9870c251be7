#include "viewers/wording/units.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

/* In place of printf, which would be most of the cost of a large table. `value` is below 10^15. */
static void add_fixed(nl_string *string, double value, int decimals)
{
    uint64_t scale = decimals == 2 ? 100 : decimals == 1 ? 10 : 1, scaled = (uint64_t)(value * (double)scale + 0.5);
    nl_string_add_integer(string, scaled / scale);
    if (decimals)
        nl_string_add_char(string, '.');
    while (scale /= 10)
        nl_string_add_char(string, (char)('0' + scaled / scale % 10));
}

/* Adds the sign. False if there is no more to add. */
static bool add_sign(nl_string *string, double *value)
{
    if (isnan(*value) || *value == 0) {
        nl_string_add_char(string, isnan(*value) ? '?' : '0');
        return false;
    }
    if (*value < 0)
        nl_string_add_char(string, '-');
    *value = fabs(*value);
    return true;
}

/* Divides by 1000 up to `most` times, and returns how often. */
static int add_scaled(nl_string *string, double value, int most)
{
    int steps = 0;
    for (; value >= 999.5 && steps < most; steps++)
        value /= 1000;
    if (value < 0.1 || value >= 1e9)
        nl_string_format(string, "%.3g", value);
    else
        add_fixed(string, value, !steps && value == floor(value) ? 0 : value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
    return steps;
}

void nl_add_duration(nl_string *string, double ns)
{
    static const char *const units[] = {" ns", " us", " ms", " s"};
    if (add_sign(string, &ns))
        nl_string_add(string, units[add_scaled(string, ns < 1 ? ns : round(ns), 3)]);
}

void nl_add_time(nl_string *string, double ns)
{
    nl_add_duration(string, ns);
    nl_string_add(string, ns == 0 ? " s" : "");
}

void nl_add_long_time(nl_string *string, double ns)
{
    double seconds = floor(ns / 1e9), minutes = floor(seconds / 60);
    if (minutes >= 60)
        nl_string_format(string, "%.0f h %.0f min", floor(minutes / 60), fmod(minutes, 60));
    else if (minutes >= 1)
        nl_string_format(string, "%.0f min %.0f s", minutes, fmod(seconds, 60));
    else
        nl_add_time(string, ns);
}

void nl_add_durations(nl_string *string, double least_ns, double most_ns)
{
    uint32_t first = string->count;
    nl_add_time(string, least_ns);
    uint32_t end = string->count;
    nl_string_add(string, " to ");
    uint32_t second = string->count;
    nl_add_time(string, most_ns);
    if (!string->failed && strncmp(string->items + first, string->items + second, end - first) == 0)
        nl_string_cut(string, end);
}

void nl_add_count(nl_string *string, double count)
{
    if (count >= 999.5 && count < 99999.5)
        add_fixed(string, count, 0);
    else
        nl_add_amount(string, count, "");
}

void nl_add_calls(nl_string *string, double calls, bool is_estimate)
{
    if (is_estimate && !isnan(calls))
        nl_string_add_char(string, '~');
    nl_add_count(string, calls);
}

void nl_add_amount(nl_string *string, double amount, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    if (strcmp(unit, "ns") == 0) {
        nl_add_duration(string, amount);
    } else if (add_sign(string, &amount)) {
        bool takes_prefix = !*unit || strcmp(unit, "B") == 0 || strcmp(unit, "flop") == 0;
        const char *prefix = prefixes[add_scaled(string, amount, NL_COUNT(prefixes) - 1)];
        nl_string_add(string, takes_prefix && *unit ? " " : "");
        nl_string_add(string, prefix);
        nl_string_add(string, takes_prefix ? "" : " ");
        nl_text_show(string, unit, 16);
    }
}

void nl_add_rate(nl_string *string, double per_second, const char *unit)
{
    bool is_time = strcmp(unit, "ns") == 0;
    nl_add_amount(string, is_time ? per_second / 1e9 : per_second, is_time ? "cores" : unit);
    if (!is_time && per_second != 0 && !isnan(per_second))
        nl_string_add(string, "/s");
}

void nl_add_percent(nl_string *string, double fraction)
{
    if (!isfinite(fraction) || fabs(fraction) > 1e9) {
        nl_string_add_char(string, '?');
        return;
    }
    nl_string_add(string, fraction <= -0.0005 ? "-" : "");
    add_fixed(string, fabs(fraction) * 100, 1);
    nl_string_add_char(string, '%');
}

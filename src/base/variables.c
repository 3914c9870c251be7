#include "base/variables.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

const char *const nl_variable_names[] = {
    [NL_SET_SWITCH] = "NESTLOG",
    [NL_SET_OUTPUT] = "NESTLOG_OUTPUT",
    [NL_SET_THRESHOLD] = "NESTLOG_THRESHOLD",
    [NL_SET_DETAIL] = "NESTLOG_DETAIL",
    [NL_SET_METRICS] = "NESTLOG_METRICS",
    [NL_SET_SYNC] = "NESTLOG_SYNC",
    [NL_SET_SPOOL] = "NESTLOG_SPOOL",
    [NL_SET_STACKS] = "NESTLOG_STACKS",
    [NL_SET_TIMELINE] = "NESTLOG_TIMELINE",
    [NL_SET_STEP] = "NESTLOG_STEP",
    [NL_SET_FENCE] = "NESTLOG_FENCE",
    [NL_SET_EXCLUDE] = "NESTLOG_EXCLUDE",
    [NL_SET_DEBUG] = "NESTLOG_DEBUG",
    [NL_SET_WITHOUT] = "NESTLOG_WITHOUT",
    [NL_SET_PER_RANK] = "NESTLOG_PER_RANK",
    [NL_SET_WATCHDOG] = "NESTLOG_WATCHDOG",
    [NL_SET_IO] = "NESTLOG_IO",
    [NL_SET_MEMORY] = "NESTLOG_MEMORY",
};

enum { LONGEST = 40, MOST_SLIPS = 2, SHORTEST_PART = sizeof "NESTLOG_OUT" - 1 };

/* The letters to add, drop or change, whatever their case. */
static size_t slips_between(const char *typed, const char *name)
{
    size_t row[LONGEST + 1], length = strlen(name);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (toupper((unsigned char)*typed) != name[j - 1]);
            diagonal = row[j];
            row[j] = NL_MIN(changed, NL_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

/* NULL if it is a setting, or like none. */
static const char *meant_by(const char *typed)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (int i = 0; i < NL_VARIABLES; i++) {
        const char *name = nl_variable_names[i];
        if (strcmp(typed, name) == 0)
            return NULL;
        size_t slips = slips_between(typed, name), shorter = NL_MIN(strlen(typed), strlen(name));
        bool starts_alike = shorter >= SHORTEST_PART && strncasecmp(typed, name, shorter) == 0;
        if ((slips <= MOST_SLIPS || starts_alike) && slips < least) {
            nearest = name;
            least = slips;
        }
    }
    return nearest;
}

void nl_variables_check(nl_string *lines)
{
    for (char **entry = environ; entry && *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        if (strncasecmp(*entry, "NESTLOG_", strlen("NESTLOG_")) != 0 || length > LONGEST)
            continue;
        char typed[LONGEST + 1] = "";
        memcpy(typed, *entry, length);
        const char *meant = meant_by(typed);
        if (meant)
            nl_string_format(lines, "%s is no setting, and is ignored; the nearest is %s\n", typed, meant);
    }
}

#include "base/switch.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

bool nl_text_to_switch(const char *text, bool *is_on)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};
    text += strspn(text, NL_BLANKS);
    size_t length = strcspn(text, NL_BLANKS);
    bool is_one_word = !text[length + strspn(text + length, NL_BLANKS)];
    for (size_t i = 0; is_one_word && i < NL_COUNT(words); i++) {
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0) {
            *is_on = i % 2;
            return true;
        }
    }
    return false;
}

bool nl_variable_is_on(const char *name, bool usually)
{
    const char *typed = getenv(name);
    bool is_on;
    return typed && nl_text_to_switch(typed, &is_on) ? is_on : usually;
}

bool nl_is_switched_on(void)
{
    return nl_variable_is_on("NESTLOG", true);
}

bool nl_asks_for_memory(void)
{
    return nl_variable_is_on("NESTLOG_MEMORY", false);
}

bool nl_asks_for_stacks(void)
{
    const char *typed = getenv("NESTLOG_STACKS");
    return typed && typed[strspn(typed, NL_BLANKS)] ? nl_variable_is_on("NESTLOG_STACKS", true) : nl_asks_for_memory();
}

bool nl_is_per_rank(void)
{
    return nl_variable_is_on("NESTLOG_PER_RANK", false);
}

bool nl_records_without_mpi(void)
{
    return nl_asks_for_stacks() || nl_asks_for_memory() || nl_variable_is_on("NESTLOG_IO", false);
}

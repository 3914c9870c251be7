#include "profile/summary.h"

#include <string.h>

const char *const nl_summary_words[] = {"program", "user", "account", "job", "step", "finding", "ending"};

const char *nl_part_word(int part)
{
    return part == NL_ABSENT ? "absent" : nl_activity_words[part];
}

/* No text but the empty one is at 0. */
nl_text nl_pool_add(nl_string *pool, const char *text)
{
    if (!*text)
        return 0;
    if (!pool->count)
        nl_string_add_bytes(pool, "", 1);
    nl_text start = pool->count;
    nl_string_add_bytes(pool, text, strlen(text) + 1);
    return pool->failed ? 0 : start;
}

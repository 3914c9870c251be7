#include "recorder/callers/site_search.h"

#include <errno.h>

static bool has_python_frames(const nl_call_site *site, const nl_python_stack *python)
{
    const nl_stack_word *theirs = site->words + site->word_count;
    for (uint32_t i = 0; site->python_count == python->count && i < python->count; i++)
        if (theirs[i].value != python->frames[i].value)
            return false;
    return site->python_count == python->count;
}

/* The native stack has shown that the interpreter has called us, and so that its frames are whole. */
nl_call_site **nl_site_search_with_python(nl_call_site **link)
{
    int their_errno = errno;
    nl_python_stack python;
    nl_python_stack_read_again(&python);
    errno = their_errno;
    const nl_call_site *first = *link;
    while (*link && !(nl_site_is_for(*link, first->key, first->frame) && has_python_frames(*link, &python) &&
                      nl_site_is_as_before(*link)))
        link = &(*link)->next;
    return link;
}

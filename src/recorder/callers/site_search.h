/* Finds the call site that fits the calling thread's stack, in a hash table of them. */
#pragma once

#include "recorder/callers/site.h"
#include "sampling/unwind/libraries.h"

static inline nl_call_site **nl_site_bucket(nl_call_site **buckets, size_t count, uint64_t key, const void *frame)
{
    uint64_t hash = (key ^ (uintptr_t)frame << 12) * UINT64_C(0x9e3779b97f4a7c15);
    return &buckets[(hash >> 40) % count];
}

/* The words are compared from the innermost. Each match proves that the next lies in a live frame, and so may be read.
 */
__attribute__((no_sanitize("address", "thread"))) static inline bool nl_site_is_as_before(const nl_call_site *site)
{
    NL_EACH (const nl_stack_word, word, site->words, site->word_count)
        if (*(const uintptr_t *)nl_pointer_to(word->place) != word->value)
            return false;
    return true;
}

NL_INLINE bool nl_site_is_for(const nl_call_site *site, uint64_t key, const void *frame)
{
    return site->key == key && site->frame == frame && site->unloaded == nl_atomic_load(&nl_libraries_unloaded);
}

/* Goes on from a site that has Python's frames and fits the native stack, to one that fits both. */
nl_call_site **nl_site_search_with_python(nl_call_site **link);

/* Moves it to the front of its bucket. NULL if there is none. */
NL_INLINE nl_call_site *nl_site_search(nl_call_site **bucket, uint64_t key, const void *frame)
{
    nl_call_site **link = bucket;
    while (*link && !(nl_site_is_for(*link, key, frame) && nl_site_is_as_before(*link)))
        link = &(*link)->next;
    if (*link && (*link)->python_count)
        link = nl_site_search_with_python(link);
    nl_call_site *site = *link;
    if (!site)
        return NULL;
    *link = site->next;
    site->next = *bucket;
    return *bucket = site;
}

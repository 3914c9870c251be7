/* A *call site* is the whole call stack from which an event begins, or memory is allocated. Unwinding every time would
 * cost too much. So each site is cached with the words of the stack that its unwinding read, and a later call compares
 * only those. Python's frames are not on that stack, so where there are any, they are read anew and compared too. */
#pragma once

#include "recorder/handler.h"
#include "sampling/python/mixed_stack.h"

typedef struct nl_call_site {
    struct nl_call_site *next; /* in its bucket */
    uint64_t key;              /* of the event's node, were there no functions */
    const void *frame;
    uint64_t unloaded;
    nl_found node; /* it may lie under the functions that called it */
    bool is_leaf;  /* a call of MPI's or on a file, inside which nothing is sampled */
    uint32_t word_count, python_count;
    nl_stack_word words[]; /* from the innermost, and then Python's frames */
} nl_call_site;

static inline size_t nl_call_site_words(const nl_call_site *site)
{
    return (size_t)site->word_count + site->python_count;
}

enum { NL_MOST_SITE_WORDS = 8 * NL_MOST_FRAMES };

#include "recorder/callers/call_sites.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "recorder/callers/address_ids.h"
#include "recorder/registry.h"
#include "recorder/signal_context.h"
#include "sampling/unwind/libraries.h"

enum { MOST_BYTES = 32 << 20 /* on one thread */, MOST_IN_BUCKET = 256 };

/* The stack of a begin. It is too large for a small stack of the program's. */
typedef struct {
    nl_unwinder unwinder;
    nl_mixed_stack mixed;
    uintptr_t frames[NL_MOST_FRAMES]; /* those that are new since the enclosing event */
    nl_stack_word words[NL_MOST_SITE_WORDS - NL_MOST_FRAMES];
    uint32_t word_count, frame_count;
    bool is_whole; /* it reaches the enclosing event, or the top */
} trace;

static bool has_frame(const nl_call_site *site, const nl_frame_words *left, uint32_t *next)
{
    const nl_stack_word *return_address = &left->words[left->count - 1];
    while (site && *next < site->word_count && site->words[*next].place < return_address->place)
        ++*next;
    return site && *next < site->word_count && site->words[*next].place == return_address->place &&
           site->words[*next].value == return_address->value;
}

nl_stack_end nl_call_site_add_frame(const nl_call_site *site, nl_mixed_stack *stack, nl_frame_list *list,
                                    nl_native_frame native, const nl_frame_words *left, uint32_t *next)
{
    if (nl_mixed_add_python(stack, list, native))
        return NL_ENDS_IN_PYTHON;
    if (left && nl_mixed_may_reach_event(stack) && has_frame(site, left, next))
        return NL_ENDS_IN_NATIVE_FRAME;
    nl_mixed_add_native(stack, list, native.code);
    return NL_STACK_GOES_ON;
}

/* The words go on to the top, whichever frames are new. */
static void unwind(trace *found, const void *frame, const nl_call_site *enclosing)
{
    nl_frame_words left;
    nl_frame_list list = {.frames = found->frames};
    nl_unwind_result result = NL_UNWOUND;
    uint32_t next = 0;
    nl_python_stack_read(&found->mixed.python, &(nl_python_thread){.id = pthread_self()});
    nl_call_site_start_stack(enclosing, &found->mixed);
    nl_unwind_from_frame(&found->unwinder, frame, &left);
    while (result == NL_UNWOUND && found->word_count + NL_COUNT(left.words) <= NL_COUNT(found->words)) {
        memcpy(found->words + found->word_count, left.words, (size_t)left.count * sizeof *left.words);
        found->word_count += (uint32_t)left.count;
        nl_native_frame native = {.code = found->unwinder.code, .start = found->unwinder.stack_pointer};
        result = nl_unwind_frame(&found->unwinder, &left);
        native.end = found->unwinder.stack_pointer;
        if (!found->is_whole && list.count < NL_MOST_FRAMES)
            found->is_whole = nl_call_site_add_frame(enclosing, &found->mixed, &list, native,
                                                     result == NL_UNWOUND ? &left : NULL, &next) != NL_STACK_GOES_ON;
    }
    bool is_at_top = result == NL_AT_THE_TOP && list.count < NL_MOST_FRAMES;
    if (!found->is_whole && is_at_top)
        list.count = nl_frames_below_start(list.frames, list.count);
    found->is_whole = found->is_whole || nl_mixed_finish(&found->mixed, &list, is_at_top);
    found->frame_count = list.count;
}

static bool is_leaf(nestlog_id id)
{
    return id > 0 && nl_id_meaning(id).call != NL_NO_CALL;
}

/* How many of the innermost frames do not stand above the event's node. A call or a parallel region has all its
 * callers, and an event that a native library begins has Python's. Any other has the path that it would have without
 * stacks. */
static uint32_t count_frames_without_node(const trace *found, nestlog_id id)
{
    if (!id || is_leaf(id) || (id > 0 && nl_id_meaning(id).category == NL_OF_REGIONS))
        return 0;
    bool is_from_library = false;
    uint32_t count = 0;
    for (; count < found->frame_count && !nl_is_python_frame(found->frames[count]); count++)
        is_from_library |= nl_role_at(found->frames[count]) == NL_PROGRAMS_CODE;
    bool has_callers = id > 0 && is_from_library && count < found->frame_count;
    return has_callers ? count : NL_NONE;
}

static bool descend(nl_handler *handler, nl_found *node, nestlog_id child, nestlog_id event)
{
    nl_recorded_node blank = nl_blank_node(nl_pair(node->index, child));
    return nl_handler_entry(handler, NL_NODES, &blank, event ? event : handler->top->id, node) == NESTLOG_OK;
}

/* From the outermost caller down to the first frame of MPI's or ours. */
static bool descend_through_callers(nl_handler *handler, nl_found *node, const trace *found, nestlog_id event)
{
    uint32_t innermost = count_frames_without_node(found, event);
    for (uint32_t i = found->frame_count + !found->is_whole; i-- > innermost;) {
        uintptr_t frame = i == found->frame_count ? NL_MISSING_FRAMES : found->frames[i];
        nl_library_role role = nl_role_at(frame);
        if (role == NL_MPI_LIBRARY || role == NL_OUR_LIBRARY)
            break;
        if (nl_is_left_out_of_stacks(role))
            continue;
        nl_lock();
        nestlog_id id = nl_address_id(frame);
        nl_unlock();
        if (id && !descend(handler, node, id, event))
            return false;
    }
    return true;
}

static nl_call_site *make_site(nl_handler *handler, nestlog_id id, const void *frame, trace *found)
{
    nl_lock(); /* so that no fork leaves a child with the loader's lock */
    nl_libraries_refresh();
    nl_safe_read_prepare();
    nl_python_find();
    nl_unlock();
    unwind(found, frame, handler->sites->of_level[handler->top - handler->levels]);
    const nl_python_stack *python = &found->mixed.python;
    size_t bytes = sizeof(nl_call_site) + (found->word_count + python->count) * sizeof(nl_stack_word);
    nl_call_site *site = malloc(bytes);
    if (!site)
        return NULL;
    *site = (nl_call_site){.key = nl_pair(handler->top->index, id),
                           .frame = frame,
                           .unloaded = nl_libraries_unloaded,
                           .node = {.index = handler->top->index},
                           .is_leaf = is_leaf(id),
                           .word_count = found->word_count,
                           .python_count = python->count};
    memcpy(site->words, found->words, site->word_count * sizeof *site->words);
    memcpy(site->words + site->word_count, python->frames, python->count * sizeof *site->words);
    if (!descend_through_callers(handler, &site->node, found, id) || (id && !descend(handler, &site->node, id, id))) {
        free(site);
        return NULL;
    }
    handler->sites->bytes += bytes;
    if (handler->sites->bytes >= MOST_BYTES)
        nl_count_warning(handler, NL_WARNING_TOO_MANY_STACKS, 0, 0);
    return site;
}

/* The words are compared from the innermost. Each match proves that the next lies in a live frame, and so may be read.
 */
__attribute__((no_sanitize("address", "thread"))) static bool is_as_before(const nl_call_site *site)
{
    NL_EACH (const nl_stack_word, word, site->words, site->word_count)
        if (*(const uintptr_t *)nl_pointer_to(word->place) != word->value)
            return false;
    return true;
}

static bool is_open(const nl_handler *handler, const nl_call_site *site)
{
    for (ptrdiff_t level = handler->top - handler->levels; level > 0; level--)
        if (handler->sites->of_level[level] == site)
            return true;
    return false;
}

/* After a library was unloaded, the same return addresses may be other functions. The end of a long chain goes too,
 * since searching it would be slower than unwinding. */
static void forget_outdated(nl_handler *handler, nl_call_site **link)
{
    uint32_t position = 0;
    for (nl_call_site *site; (site = *link);) {
        if ((site->unloaded == nl_libraries_unloaded && ++position < MOST_IN_BUCKET) || is_open(handler, site)) {
            link = &site->next;
            continue;
        }
        *link = site->next;
        handler->sites->bytes -= sizeof *site + nl_call_site_words(site) * sizeof *site->words;
        free(site);
    }
}

__attribute__((noinline)) static const nl_call_site *add_site(nl_handler *handler, nestlog_id id, const void *frame,
                                                              nl_call_site **bucket)
{
    static const nl_call_site call_from_nowhere = {.is_leaf = true};
    if (!nl_may_allocate())
        return &call_from_nowhere;
    int their_errno = errno;
    forget_outdated(handler, bucket);
    trace *found = handler->sites->bytes < MOST_BYTES ? calloc(1, sizeof *found) : NULL;
    nl_call_site *site = found ? make_site(handler, id, frame, found) : NULL;
    free(found);
    if (site) {
        site->next = *bucket;
        *bucket = site;
    }
    errno = their_errno;
    return site || !is_leaf(id) ? site : &call_from_nowhere;
}

static bool has_python_frames(const nl_call_site *site, const nl_python_stack *python)
{
    const nl_stack_word *theirs = site->words + site->word_count;
    for (uint32_t i = 0; site->python_count == python->count && i < python->count; i++)
        if (theirs[i].value != python->frames[i].value)
            return false;
    return site->python_count == python->count;
}

/* The link to the first site from this one on that fits the native stack, and Python's if that is given. */
NL_INLINE nl_call_site **search(nl_call_site **link, uint64_t key, const void *frame, const nl_python_stack *python)
{
    uint64_t unloaded = nl_atomic_load(&nl_libraries_unloaded);
    for (nl_call_site *site; (site = *link); link = &site->next)
        if (site->key == key && site->frame == frame && site->unloaded == unloaded &&
            (!python || has_python_frames(site, python)) && is_as_before(site))
            break;
    return link;
}

/* A site that has Python's frames fits the native stack. So the interpreter has called us, and its frames are whole. */
__attribute__((noinline)) static nl_call_site **search_with_python(nl_call_site **link)
{
    int their_errno = errno;
    nl_python_stack python;
    nl_python_stack_read_again(&python);
    errno = their_errno;
    return search(link, (*link)->key, (*link)->frame, &python);
}

__attribute__((noinline)) const nl_call_site *nl_call_site_find(nl_handler *handler, nestlog_id id)
{
    const void *frame = __builtin_frame_address(0);
    uint64_t key = nl_pair(handler->top->index, id);
    uint64_t hash = (key ^ (uintptr_t)frame << 12) * UINT64_C(0x9e3779b97f4a7c15);
    nl_call_site **bucket = &handler->sites->buckets[(hash >> 40) % NL_SITE_BUCKETS];
    nl_call_site **link = search(bucket, key, frame, NULL);
    if (*link && (*link)->python_count)
        link = search_with_python(link);
    nl_call_site *site = *link;
    if (site) {
        *link = site->next; /* to the front */
        site->next = *bucket;
        return *bucket = site;
    }
    const nl_call_site *volatile added =
        add_site(handler, id, frame, bucket); /* volatile, so this frame outlasts the call */
    return added;
}

#include "recorder/callers/call_sites.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "rawdata/address.h"
#include "recorder/callers/address_ids.h"
#include "recorder/registry.h"
#include "recorder/signal_context.h"
#include "sampling/unwind/libraries.h"

enum { MOST_BYTES = 32 << 20 /* on one thread */, MOST_IN_BUCKET = 256 };

/* The stack of a begin. It is too large for a small stack of the program's. */
typedef struct {
    nl_unwinder unwinder;
    uintptr_t frames[NL_MOST_FRAMES];
    nl_stack_word words[3 * NL_MOST_FRAMES];
    uint32_t word_count, new_frames;
    bool is_whole; /* it reaches the enclosing event, or the top */
} trace;

bool nl_call_site_has_frame(const nl_call_site *site, const nl_frame_words *left, uint32_t *next)
{
    const nl_stack_word *return_address = &left->words[left->count - 1];
    while (site && *next < site->word_count && site->words[*next].place < return_address->place)
        ++*next;
    return site && *next < site->word_count && site->words[*next].place == return_address->place &&
           site->words[*next].value == return_address->value;
}

static void unwind(trace *found, const void *frame, const nl_call_site *enclosing)
{
    nl_frame_words left;
    nl_unwind_result result = NL_UNWOUND;
    uint32_t count = 0, next = 0;
    nl_unwind_from_frame(&found->unwinder, frame, &left);
    while (result == NL_UNWOUND && count < NL_MOST_FRAMES) {
        memcpy(found->words + found->word_count, left.words, (size_t)left.count * sizeof *left.words);
        found->word_count += (uint32_t)left.count;
        found->frames[count++] = found->unwinder.code;
        result = nl_unwind_frame(&found->unwinder, &left);
        if (!found->is_whole && result == NL_UNWOUND && nl_call_site_has_frame(enclosing, &left, &next)) {
            found->is_whole = true;
            found->new_frames = count - 1;
        }
    }
    if (!found->is_whole)
        found->new_frames = result == NL_AT_THE_TOP ? nl_frames_below_start(found->frames, count) : count;
    found->is_whole |= result == NL_AT_THE_TOP;
}

static bool is_leaf(nestlog_id id)
{
    return id > 0 && nl_id_meaning(id).call != NL_NO_CALL;
}

static bool has_callers(nestlog_id id)
{
    return !id || is_leaf(id) || (id > 0 && nl_id_meaning(id).category == NL_OF_REGIONS);
}

static bool descend(nl_handler *handler, nl_found *node, nestlog_id child, nestlog_id event)
{
    nl_recorded_node blank = nl_blank_node(nl_pair(node->index, child));
    return nl_handler_entry(handler, NL_NODES, &blank, event ? event : handler->top->id, node) == NESTLOG_OK;
}

/* From the outermost caller down to the first frame of MPI's or ours. */
static bool descend_through_callers(nl_handler *handler, nl_found *node, const trace *found, nestlog_id event)
{
    for (uint32_t i = found->new_frames + !found->is_whole; i--;) {
        bool is_gap = i == found->new_frames;
        nl_library_role role = is_gap ? NL_PROGRAMS_CODE : nl_role_at(found->frames[i]);
        if (role == NL_MPI_LIBRARY || role == NL_OUR_LIBRARY)
            break;
        if (nl_is_left_out_of_stacks(role))
            continue;
        nl_lock();
        nestlog_id id = is_gap ? nl_register_address(NL_NOT_UNWOUND) : nl_address_id(found->frames[i]);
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
    nl_unlock();
    unwind(found, frame, handler->sites->of_level[handler->top - handler->levels]);
    size_t bytes = sizeof(nl_call_site) + found->word_count * sizeof(nl_stack_word);
    nl_call_site *site = malloc(bytes);
    if (!site)
        return NULL;
    *site = (nl_call_site){.key = nl_pair(handler->top->index, id),
                           .frame = frame,
                           .unloaded = nl_libraries_unloaded,
                           .node = {.index = handler->top->index},
                           .is_leaf = is_leaf(id),
                           .word_count = found->word_count};
    memcpy(site->words, found->words, bytes - sizeof *site);
    if ((has_callers(id) && !descend_through_callers(handler, &site->node, found, id)) ||
        (id && !descend(handler, &site->node, id, id))) {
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
        handler->sites->bytes -= sizeof *site + site->word_count * sizeof *site->words;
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

__attribute__((noinline)) const nl_call_site *nl_call_site_find(nl_handler *handler, nestlog_id id)
{
    const void *frame = __builtin_frame_address(0);
    uint64_t key = nl_pair(handler->top->index, id), unloaded = nl_atomic_load(&nl_libraries_unloaded);
    uint64_t hash = (key ^ (uintptr_t)frame << 12) * UINT64_C(0x9e3779b97f4a7c15);
    nl_call_site **bucket = &handler->sites->buckets[(hash >> 40) % NL_SITE_BUCKETS];
    for (nl_call_site **link = bucket, *site; (site = *link); link = &site->next) {
        if (site->key != key || site->frame != frame || site->unloaded != unloaded || !is_as_before(site))
            continue;
        *link = site->next; /* to the front */
        site->next = *bucket;
        return *bucket = site;
    }
    const nl_call_site *volatile added =
        add_site(handler, id, frame, bucket); /* volatile, so this frame outlasts the call */
    return added;
}

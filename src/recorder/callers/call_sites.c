#include "recorder/callers/call_sites.h"

#include <errno.h>
#include <stdlib.h>

#include "recorder/callers/address_ids.h"
#include "recorder/callers/site_search.h"
#include "recorder/callers/trace.h"
#include "recorder/registry.h"
#include "recorder/signal_context.h"

enum { MOST_BYTES = 32 << 20 /* on one thread */, MOST_IN_BUCKET = 256 };

static bool is_leaf(nestlog_id id)
{
    return id > 0 && nl_id_meaning(id).call != NL_NO_CALL;
}

/* How many of the innermost frames do not stand above the event's node. A call or a parallel region has all its
 * callers, and an event that a native library begins has Python's. Any other has the path that it would have without
 * stacks. */
static uint32_t count_frames_without_node(const nl_trace *found, nestlog_id id)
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
static bool descend_through_callers(nl_handler *handler, nl_found *node, const nl_trace *found, nestlog_id event)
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

static nl_call_site *make_site(nl_handler *handler, nestlog_id id, nl_live_frame frame, nl_trace *found)
{
    nl_lock(); /* so that no fork leaves a child with the loader's lock */
    nl_libraries_refresh();
    nl_safe_read_prepare();
    nl_python_find();
    nl_unlock();
    nl_trace_unwind(found, frame, handler->sites->of_level[handler->top - handler->levels]);
    size_t bytes = nl_trace_site_bytes(found);
    nl_call_site *site = malloc(bytes);
    if (!site)
        return NULL;
    nl_trace_make_site(site, found, nl_pair(handler->top->index, id), frame.record);
    site->node.index = handler->top->index;
    site->is_leaf = is_leaf(id);
    if (!descend_through_callers(handler, &site->node, found, id) || (id && !descend(handler, &site->node, id, id))) {
        free(site);
        return NULL;
    }
    handler->sites->bytes += bytes;
    if (handler->sites->bytes >= MOST_BYTES)
        nl_count_warning(handler, NL_WARNING_TOO_MANY_STACKS, 0, 0);
    return site;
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

__attribute__((noinline)) static const nl_call_site *add_site(nl_handler *handler, nestlog_id id, nl_live_frame frame,
                                                              nl_call_site **bucket)
{
    static const nl_call_site call_from_nowhere = {.is_leaf = true};
    if (!nl_may_allocate())
        return &call_from_nowhere;
    int their_errno = errno;
    forget_outdated(handler, bucket);
    nl_trace *found = handler->sites->bytes < MOST_BYTES ? calloc(1, sizeof *found) : NULL;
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
    nl_live_frame frame = NL_OWN_FRAME();
    uint64_t key = nl_pair(handler->top->index, id);
    nl_call_site **bucket = nl_site_bucket(handler->sites->buckets, NL_SITE_BUCKETS, key, frame.record);
    const nl_call_site *site = nl_site_search(bucket, key, frame.record);
    if (site)
        return site;
    const nl_call_site *volatile added =
        add_site(handler, id, frame, bucket); /* volatile, so this frame outlasts the call */
    return added;
}

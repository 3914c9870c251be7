#include "recorder/callers/trace.h"

#include <string.h>

#include "sampling/unwind/libraries.h"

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
void nl_trace_unwind(nl_trace *trace, nl_live_frame frame, const nl_call_site *enclosing)
{
    nl_frame_words left;
    nl_frame_list list = {.frames = trace->frames};
    nl_unwind_result result = NL_UNWOUND;
    uint32_t next = 0;
    trace->word_count = 0;
    trace->is_whole = false;
    nl_python_stack_read(&trace->mixed.python, &(nl_python_thread){.id = pthread_self()});
    nl_call_site_start_stack(enclosing, &trace->mixed);
    nl_unwind_from_frame(&trace->unwinder, frame, &left);
    while (result == NL_UNWOUND && trace->word_count + NL_COUNT(left.words) <= NL_COUNT(trace->words)) {
        memcpy(trace->words + trace->word_count, left.words, (size_t)left.count * sizeof *left.words);
        trace->word_count += (uint32_t)left.count;
        nl_native_frame native = {.code = trace->unwinder.code, .start = trace->unwinder.stack_pointer};
        result = nl_unwind_frame(&trace->unwinder, &left);
        native.end = trace->unwinder.stack_pointer;
        if (!trace->is_whole && list.count < NL_MOST_FRAMES)
            trace->is_whole = nl_call_site_add_frame(enclosing, &trace->mixed, &list, native,
                                                     result == NL_UNWOUND ? &left : NULL, &next) != NL_STACK_GOES_ON;
    }
    bool is_at_top = result == NL_AT_THE_TOP && list.count < NL_MOST_FRAMES;
    if (!trace->is_whole && is_at_top)
        list.count = nl_frames_below_start(list.frames, list.count);
    trace->is_whole = trace->is_whole || nl_mixed_finish(&trace->mixed, &list, is_at_top);
    trace->frame_count = list.count;
}

size_t nl_trace_site_bytes(const nl_trace *trace)
{
    return sizeof(nl_call_site) + (trace->word_count + trace->mixed.python.count) * sizeof(nl_stack_word);
}

void nl_trace_make_site(nl_call_site *site, const nl_trace *trace, uint64_t key, const void *frame)
{
    const nl_python_stack *python = &trace->mixed.python;
    *site = (nl_call_site){.key = key,
                           .frame = frame,
                           .unloaded = nl_libraries_unloaded,
                           .word_count = trace->word_count,
                           .python_count = python->count};
    memcpy(site->words, trace->words, site->word_count * sizeof *site->words);
    memcpy(site->words + site->word_count, python->frames, python->count * sizeof *site->words);
}

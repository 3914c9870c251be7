#include "sampling/sample.h"

#include <pthread.h>
#include <string.h>

#include "recorder/callers/trace.h"
#include "sampling/unwind/cfi.h"
#include "sampling/unwind/lost_registers.h"

enum { FRAMES_OF_A_BROKEN_STACK = 32, MOST_COPIED_BYTES = 256 << 10, RED_ZONE_BYTES = 128 };

/* After it come Python's frames, a copy of the event's call site, which its thread may free at any time, and then the
 * stack. */
typedef struct {
    nl_registers registers;
    uintptr_t copied_from;
    uint32_t mixed_bytes, site_bytes, stack_bytes;
} stack_rest;

/* Unwinds one frame, and adds what stands for it. */
static nl_unwind_result take_frame(nl_stack_sample *sample, nl_frame_list *list, nl_unwinder *unwinder,
                                   nl_mixed_stack *mixed, const nl_call_site *event, uint32_t *next_word)
{
    nl_frame_words left;
    uintptr_t code = unwinder->code, start = unwinder->stack_pointer;
    if (unwinder->may_learn && !nl_library_of(code))
        nl_libraries_refresh();
    if (unwinder->lacks_frame_pointer)
        nl_find_lost_registers(unwinder);
    nl_unwind_result result = nl_unwind_frame(unwinder, &left);
    if (result == NL_NOT_LEARNT)
        return result;
    nl_native_frame native = {.code = code, .start = start, .end = unwinder->stack_pointer};
    nl_stack_end end =
        nl_call_site_add_frame(event, mixed, list, native, result == NL_UNWOUND ? &left : NULL, next_word);
    sample->is_whole = end != NL_STACK_GOES_ON;
    if (end == NL_ENDS_IN_NATIVE_FRAME)
        sample->event_code = code;
    return result;
}

/* False if it stopped at code whose row is not known. */
static bool unwind(nl_stack_sample *sample, nl_unwinder *unwinder, nl_mixed_stack *mixed, const nl_call_site *event)
{
    nl_frame_list list = {.frames = sample->frames, .count = sample->frame_count};
    nl_unwind_result result = NL_UNWOUND;
    uint32_t next_word = 0;
    while (result == NL_UNWOUND && list.count < NL_MOST_FRAMES && !sample->is_whole)
        result = take_frame(sample, &list, unwinder, mixed, event, &next_word);
    bool is_over = result != NL_NOT_LEARNT;
    if (result == NL_AT_THE_TOP)
        list.count = nl_frames_below_start(list.frames, list.count);
    if (is_over && !sample->is_whole)
        sample->is_whole = nl_mixed_finish(mixed, &list, result == NL_AT_THE_TOP);
    sample->frame_count =
        (uint16_t)(is_over && !sample->is_whole ? NL_MIN(list.count, FRAMES_OF_A_BROKEN_STACK) : list.count);
    return is_over;
}

static bool unwind_from_start(nl_stack_sample *sample, nl_unwinder *unwinder, nl_mixed_stack *mixed,
                              const nl_call_site *event)
{
    sample->event_code = sample->frame_count = 0;
    sample->is_whole = sample->has_rest = false;
    nl_call_site_start_stack(event, mixed);
    return unwind(sample, unwinder, mixed, event);
}

static size_t bytes_with_frames(const nl_stack_sample *sample)
{
    return offsetof(nl_stack_sample, frames) + sample->frame_count * sizeof *sample->frames;
}

/* The main thread's stack ends where the C library says, and another's at the thread's descriptor. The one that lies
 * below `from` wraps around. */
static size_t bytes_to_copy(uintptr_t from)
{
    extern void *__libc_stack_end; /* NOLINT(bugprone-reserved-identifier) */
    size_t to_the_end = NL_MIN((uintptr_t)__libc_stack_end - from, (uintptr_t)pthread_self() - from);
    return NL_MIN(to_the_end, MOST_COPIED_BYTES) / sizeof(uintptr_t) * sizeof(uintptr_t);
}

static bool copy_rest(nl_stack_sample *sample, size_t room, const nl_unwinder *unwinder, const nl_mixed_stack *mixed,
                      const nl_call_site *event)
{
    uintptr_t from = unwinder->stack_pointer - RED_ZONE_BYTES;
    stack_rest rest = {.registers = {.code = unwinder->code,
                                     .stack_pointer = unwinder->stack_pointer,
                                     .frame_pointer = unwinder->frame_pointer.value,
                                     .link = unwinder->link},
                       .copied_from = from,
                       .mixed_bytes = (uint32_t)nl_mixed_bytes(mixed),
                       .site_bytes = event ? sizeof *event + event->word_count * sizeof *event->words : 0};
    size_t wanted = bytes_to_copy(from),
           start = bytes_with_frames(sample) + sizeof rest + rest.mixed_bytes + rest.site_bytes;
    if (start + wanted > room)
        return false;
    char *head = (char *)sample + bytes_with_frames(sample);
    rest.stack_bytes = (uint32_t)nl_safe_copy((char *)sample + start, from, wanted);
    memcpy(head, &rest, sizeof rest);
    memcpy(head + sizeof rest, mixed, rest.mixed_bytes);
    if (event)
        memcpy(head + sizeof rest + rest.mixed_bytes, event, rest.site_bytes);
    sample->bytes = (uint32_t)(start + wanted);
    return sample->has_rest = true;
}

bool nl_sample_unwind(nl_stack_sample *sample, size_t room, const ucontext_t *context, nl_mixed_stack *mixed,
                      const nl_call_site *event)
{
    nl_unwinder unwinder;
    nl_registers registers = nl_registers_at_signal(context);
    nl_unwind_from_registers(&unwinder, &registers);
    sample->descriptor = registers.descriptor;
    if (!unwind_from_start(sample, &unwinder, mixed, event))
        return copy_rest(sample, room, &unwinder, mixed, event);
    sample->bytes = (uint32_t)bytes_with_frames(sample);
    return true;
}

void nl_sample_finish(nl_stack_sample *finished, const nl_stack_sample *sample)
{
    memcpy(finished, sample, bytes_with_frames(sample));
    if (!sample->has_rest)
        return;
    const stack_rest *rest = (const stack_rest *)((const char *)sample + bytes_with_frames(sample));
    const char *site = (const char *)(rest + 1) + rest->mixed_bytes;
    static nl_mixed_stack mixed;
    memcpy(&mixed, rest + 1, rest->mixed_bytes);
    nl_unwinder unwinder;
    nl_unwind_from_registers(&unwinder, &rest->registers);
    unwinder.may_learn = true;
    unwinder.copy =
        (nl_stack_copy){.bytes = site + rest->site_bytes, .from = rest->copied_from, .size = rest->stack_bytes};
    if (!sample->frame_count)
        nl_cfi_learn_around(unwinder.code);
    unwind(finished, &unwinder, &mixed, rest->site_bytes ? (const nl_call_site *)site : NULL);
}

void nl_sample_unwind_blocked(nl_stack_sample *sample, uintptr_t code, uintptr_t stack_pointer, nl_mixed_stack *mixed,
                              const nl_call_site *event)
{
    nl_unwinder unwinder = {
        .code = code, .stack_pointer = stack_pointer, .may_learn = true, .lacks_frame_pointer = true};
    unwind_from_start(sample, &unwinder, mixed, event);
}

#include "sampling/sample.h"

#include <pthread.h>
#include <string.h>

#include "sampling/unwind/cfi.h"
#include "sampling/unwind/frame_pointer.h"

enum { FRAMES_OF_A_BROKEN_STACK = 32, MOST_COPIED_BYTES = 256 << 10, RED_ZONE_BYTES = 128 };

/* After it come a copy of the event's call site, which its thread may free at any time, and then the stack. */
typedef struct {
    uintptr_t code, stack_pointer, frame_pointer;
    uintptr_t copied_from;
    uint32_t site_bytes, stack_bytes;
} stack_rest;

/* False if it stopped at code whose row is not known. */
static bool unwind(nl_stack_sample *sample, nl_unwinder *unwinder, const nl_call_site *event)
{
    nl_frame_words left;
    uint32_t count = sample->frame_count, next = 0;
    while (count < NL_MOST_FRAMES && !sample->is_whole) {
        uintptr_t code = unwinder->code;
        if (unwinder->may_learn && !nl_library_of(code))
            nl_libraries_refresh();
        if (unwinder->lacks_frame_pointer)
            nl_find_frame_pointer(unwinder);
        nl_unwind_result result = nl_unwind_frame(unwinder, &left);
        if (result == NL_NOT_LEARNT) {
            sample->frame_count = (uint16_t)count;
            return false;
        }
        sample->frames[count++] = code;
        if (result == NL_STUCK)
            break;
        sample->is_whole = result == NL_AT_THE_TOP || nl_call_site_has_frame(event, &left, &next);
        if (result == NL_AT_THE_TOP)
            count = nl_frames_below_start(sample->frames, count);
        else if (sample->is_whole)
            sample->event_code = sample->frames[--count];
    }
    sample->frame_count = (uint16_t)(sample->is_whole ? count : NL_MIN(count, FRAMES_OF_A_BROKEN_STACK));
    return true;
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

static bool copy_rest(nl_stack_sample *sample, size_t room, const nl_unwinder *unwinder, const nl_call_site *event)
{
    uintptr_t from = unwinder->stack_pointer - RED_ZONE_BYTES;
    stack_rest rest = {.code = unwinder->code,
                       .stack_pointer = unwinder->stack_pointer,
                       .frame_pointer = unwinder->frame_pointer.value,
                       .copied_from = from,
                       .site_bytes = event ? sizeof *event + event->word_count * sizeof *event->words : 0};
    size_t wanted = bytes_to_copy(from), start = bytes_with_frames(sample) + sizeof rest + rest.site_bytes;
    if (start + wanted > room)
        return false;
    char *head = (char *)sample + bytes_with_frames(sample);
    rest.stack_bytes = (uint32_t)nl_safe_copy((char *)sample + start, from, wanted);
    memcpy(head, &rest, sizeof rest);
    if (event)
        memcpy(head + sizeof rest, event, rest.site_bytes);
    sample->bytes = (uint32_t)(start + wanted);
    return sample->has_rest = true;
}

bool nl_sample_unwind(nl_stack_sample *sample, size_t room, const ucontext_t *context, const nl_call_site *event)
{
    nl_unwinder unwinder;
    nl_unwind_from_signal(&unwinder, context);
#ifdef __x86_64__
    sample->first_argument = (uintptr_t)context->uc_mcontext.gregs[REG_RDI];
#endif
    sample->event_code = sample->frame_count = 0;
    sample->is_whole = sample->has_rest = false;
    if (!unwind(sample, &unwinder, event))
        return copy_rest(sample, room, &unwinder, event);
    sample->bytes = (uint32_t)bytes_with_frames(sample);
    return true;
}

void nl_sample_finish(nl_stack_sample *finished, const nl_stack_sample *sample)
{
    memcpy(finished, sample, bytes_with_frames(sample));
    if (!sample->has_rest)
        return;
    const stack_rest *rest = (const stack_rest *)((const char *)sample + bytes_with_frames(sample));
    const char *site = (const char *)(rest + 1);
    nl_unwinder unwinder = {
        .code = rest->code,
        .stack_pointer = rest->stack_pointer,
        .frame_pointer.value = rest->frame_pointer,
        .may_learn = true,
        .copy = {.bytes = site + rest->site_bytes, .from = rest->copied_from, .size = rest->stack_bytes}};
    if (!sample->frame_count)
        nl_cfi_learn_around(rest->code);
    unwind(finished, &unwinder, rest->site_bytes ? (const nl_call_site *)site : NULL);
}

void nl_sample_unwind_blocked(nl_stack_sample *sample, uintptr_t code, uintptr_t stack_pointer,
                              const nl_call_site *event)
{
    nl_unwinder unwinder = {
        .code = code, .stack_pointer = stack_pointer, .may_learn = true, .lacks_frame_pointer = true};
    sample->event_code = sample->frame_count = 0;
    sample->is_whole = sample->has_rest = false;
    unwind(sample, &unwinder, event);
}

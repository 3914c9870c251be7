#include "sampling/blocked.h"

#include <stdlib.h>

#include "sampling/system_calls.h"
#include "sampling/task_files.h"
#include "sampling/unwind/libraries.h"

typedef struct {
    long number; /* -1 outside a system call, as in a page fault */
    uintptr_t first_argument, stack_pointer, code;
} system_call;

/* The number, six arguments if there is a call, and the two registers. */
static bool parse(const char *text, system_call *call)
{
    char *rest;
    uintptr_t words[8];
    size_t count = 0;
    call->number = strtol(text, &rest, 10);
    while (count < NL_COUNT(words) && *rest == ' ')
        words[count++] = strtoull(rest, &rest, 16);
    if (count < 2)
        return false;
    call->first_argument = words[0];
    call->stack_pointer = words[count - 2];
    call->code = words[count - 1];
    return call->code;
}

/* NULL if there is none, or what lies there now is none. */
static const nl_call_site *copy_of(const nl_call_site *site)
{
    static _Alignas(nl_call_site) char bytes[sizeof(nl_call_site) + NL_MOST_SITE_WORDS * sizeof(nl_stack_word)];
    const nl_call_site *copy = (const void *)bytes;
    if (!site || nl_safe_copy(bytes, (uintptr_t)site, sizeof *site) != sizeof *site ||
        nl_call_site_words(copy) > NL_MOST_SITE_WORDS)
        return NULL;
    nl_safe_copy(bytes + sizeof *site, (uintptr_t)site + sizeof *site, nl_call_site_words(copy) * sizeof *copy->words);
    return copy;
}

static bool has_programs_frame(const nl_stack_sample *sample)
{
    NL_EACH (const uintptr_t, frame, sample->frames, sample->frame_count) {
        const nl_library *library = nl_library_of(*frame);
        if (nl_is_python_frame(*frame) ? !nl_is_in_standard_library(*frame)
                                       : library && library->is_executable && nl_role_at(*frame) != NL_OUR_HOOK)
            return true;
    }
    return false;
}

nl_thread_state nl_sample_blocked(pid_t thread, nl_held_file *state_file, nl_python_thread *python,
                                  const nl_whereabouts *place, nl_stack_sample *sample)
{
    char text[256];
    system_call call;
    if (!nl_task_read(thread, "syscall", state_file, text, sizeof text))
        return NL_SEEN_NOTHING;
    if (!parse(text, &call))
        return NL_SEEN_RUNNING;
    const nl_call_site *event = copy_of(place->event);
    if (place->is_hidden || (event && event->is_leaf))
        return NL_SEEN_PASSED_OVER;
    sample->anchor = place->anchor;
    sample->activity = nl_activity_of_blocked(call.number, call.first_argument);
    sample->generation = __atomic_load_n(&nl_process.shared.generation, __ATOMIC_RELAXED);
    static nl_mixed_stack mixed;
    nl_python_stack_read(&mixed.python, python);
    nl_sample_unwind_blocked(sample, call.number < 0 ? call.code : call.code - 1, call.stack_pointer, &mixed, event);
    bool counts = place->has_job || sample->activity == NL_IN_FILES || has_programs_frame(sample);
    return counts ? NL_SEEN_BLOCKED : NL_SEEN_PASSED_OVER;
}

/* What the hooks for files are made of. A descriptor gets its row when it is first used, from the name that the kernel
 * has for it, and loses it when it is closed. So it does not matter how the program came by it. */
#pragma once

#include <sys/types.h>

#include "interpose/redirect.h"
#include "recorder/files/calls.h"

/* The event of all the forms of one function. */
typedef struct {
    const char *name;
    nl_file_op op;
    nestlog_id id;
} nl_file_event;

typedef struct {
    nl_file_call call;
    nl_file_row row;
    nl_file_op op;
} nl_hooked_call;

/* 0 if a call on this descriptor would not be recorded now. */
nl_file_row nl_row_for_call(int descriptor);

/* Each keeps errno. A call on anything but a file is not recorded. */
void nl_begin_on(nl_hooked_call *hooked, const nl_file_event *event, int descriptor);
void nl_end_with(nl_hooked_call *hooked, int64_t bytes); /* which are negative if it has failed */

void nl_begin_opening(nl_hooked_call *hooked, const nl_file_event *event, const char *path);
void nl_end_opening(nl_hooked_call *hooked, int descriptor);

/* For the second file of a call that copies, after that has ended. */
void nl_count_source(const nl_hooked_call *hooked, int descriptor, int64_t bytes);

/* Before and after a call that closes these, since another thread may get the numbers at once. */
void nl_forget_descriptors(int first, unsigned last);

/* The parts of a file of hooks. */
typedef struct {
    nl_file_event *events;
    size_t event_count;
    const nl_hook_set *sets;
    size_t set_count;
} nl_file_hooks;

extern const nl_file_hooks nl_descriptor_hooks, nl_stream_hooks;
extern const nl_hook_set nl_control_hooks;

/* MPI's own calls are part of an MPI call, or no work of the program's. */
bool nl_makes_programs_calls(const nl_object *object);

/* A whole hook. `bytes` may use its `result`. */
#define NL_FILE_HOOK(type, name, event, parameters, arguments, descriptor, bytes) \
    NL_DEFINE_HOOK(type, name, parameters)                                        \
    {                                                                             \
        nl_hooked_call hooked;                                                    \
        nl_begin_on(&hooked, &events[event], descriptor);                         \
        type result = NL_ORIGINAL(name) arguments;                                \
        nl_end_with(&hooked, (int64_t)(bytes));                                   \
        return result;                                                            \
    }

#define NL_OPENING_HOOK(type, name, event, parameters, arguments, path, descriptor) \
    NL_DEFINE_HOOK(type, name, parameters)                                          \
    {                                                                               \
        nl_hooked_call hooked;                                                      \
        nl_begin_opening(&hooked, &events[event], path);                            \
        type result = NL_ORIGINAL(name) arguments;                                  \
        nl_end_opening(&hooked, descriptor);                                        \
        return result;                                                              \
    }

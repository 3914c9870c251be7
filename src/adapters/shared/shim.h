/* A *shim* is the part of an adapter that is preloaded into every process. It needs only the C library, and does not
 * know the types of the functions that it interposes: each *entry* is one jump, which leaves the arguments in place. At
 * first it jumps to the program's own function. Once a backend has been attached, it jumps to that backend's *wrapper*.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "loader/backend.h"
#include "loader/export.h"

/* An argument or a result. All are integers or pointers, each of which has a register or a slot of this size. */
typedef uintptr_t nl_word;

typedef struct nl_entry {
    _Atomic nl_function target; /* NULL until the next call has looked for it */
    struct nl_entry *next;      /* of those that have been called */
    bool is_listed;
} nl_entry;

/* An entry that has no target yet stores itself here, and jumps to nl_make_first_call. That finds the target, and calls
 * it with the entry's arguments. */
extern __attribute__((visibility("hidden"))) _Thread_local struct nl_first_call {
    nl_entry *entry;
    const char *symbol, *wrapper;
} nl_first_call __attribute__((tls_model("initial-exec")));
extern __attribute__((visibility("hidden"))) const nl_function nl_make_first_call;

/* Defines the function `name`. Its wrapper in a backend goes by `wrapper_name`. There is no call before the last, so
 * the compiler makes one jump of it, and the entry is in no stack trace. */
#define NL_ENTRY(name, wrapper_name, parameters, arguments)                                                     \
    NL_EXPORT nl_word name parameters                                                                           \
    {                                                                                                           \
        static nl_entry entry;                                                                                  \
        nl_function target = atomic_load_explicit(&entry.target, memory_order_acquire);                         \
        if (__builtin_expect(!target, 0)) {                                                                     \
            nl_first_call = (struct nl_first_call){.entry = &entry, .symbol = #name, .wrapper = #wrapper_name}; \
            target = nl_make_first_call;                                                                        \
        }                                                                                                       \
        return ((__typeof__(name) *)target)arguments;                                                           \
    }

/* The function that the program would have called. Without one, it ends the program as the loader would have. */
nl_function nl_shim_original(const char *symbol);

/* The folder of the backends. False if the path is too long. */
bool nl_shim_folder(char *folder, size_t size);

/* From now on the entries go to this backend's wrappers. */
void nl_shim_attach(const nl_backend *backend);

/* One line on stderr, from the job's first rank only. */
void nl_shim_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

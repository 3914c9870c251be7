/* Sends the program's calls of other libraries through functions of ours, each of which goes on to the original. */
#pragma once

#include <stdatomic.h>

#include "arch/arch.h"
#include "loader/got_patch.h"
#include "sampling/unwind/libraries.h"

typedef struct {
    const char *name;
    nl_function replacement;       /* NULL for a function that is only to be found */
    _Atomic nl_function *original; /* aliases share it */
    _Atomic nl_function *twin; /* if not NULL, where the replacement goes on to, which the same library must define */
} nl_hook;

typedef enum {
    NL_AS_BOUND_GLOBALLY, /* for the C library, which another tool may have interposed */
    NL_IF_DEFINED_ONCE /* a name that two libraries define, such as a real MPI and stubs, is left alone: each caller has
                          its own */
} nl_hook_source;

enum { NL_MOST_HOOKS = 64 };

typedef struct {
    const nl_hook *hooks;
    size_t count;
    nl_hook_source source;
    const char *hallmark;                       /* if not NULL, only libraries that define this are sources */
    bool (*is_for_caller)(const nl_object *in); /* NULL for all */
    bool is_for_definer;                        /* as in nl_redirection */
} nl_hook_set;

/* For good, and in libraries that are loaded later too. A second call with the same set does nothing. Needs
 * NL_LIFECYCLE_LOCK. */
void nl_redirect(const nl_hook_set *set);

/* Than this library. In a static build there is no such library. */
bool nl_is_another_object(const nl_object *object);

static inline bool nl_is_mpi_library(const nl_object *object)
{
    return nl_object_function(object, "PMPI_Abort");
}

/* How a hook reads its original, and so acquires all that was stored before nl_redirect. The original is stored before
 * the slot is patched. But the caller's plain load of the slot and its jump do not order a later load, so on a weakly
 * ordered processor the hook may for a moment still see NULL. */
__attribute__((always_inline)) static inline nl_function nl_original(_Atomic nl_function *original)
{
    nl_function function = atomic_load_explicit(original, memory_order_acquire);
    while (NL_REORDERS_LOADS && __builtin_expect(!function, 0))
        function = atomic_load_explicit(original, memory_order_acquire);
    return function;
}

/* Starts the definition of on_NAME, in which NL_ORIGINAL(NAME) is the function that it stands in for. */
#define NL_DEFINE_HOOK(type, name, parameters)  \
    static _Atomic nl_function original_##name; \
    NL_PASSES_ON static type on_##name parameters

#define NL_ORIGINAL(name) ((__typeof__(on_##name) *)nl_original(&original_##name))
/* clang-format off */
#define NL_HOOK_OF(name) {#name, (nl_function)on_##name, &original_##name, NULL}
#define NL_HOOK_THROUGH(name, twin) {#name, (nl_function)on_##name, &original_##name, &original_##twin}
/* clang-format on */

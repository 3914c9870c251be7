#include "runtime/endings/hooks.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "loader/got_patch.h"
#include "loader/hook/loads.h"
#include "runtime/endings/signals.h"

enum {
    /* Of the C library. */
    SIGACTION,
    SIGNAL,
    BSD_SIGNAL,
    SYSV_SIGNAL,
    STRICT_SIGNAL,
    SIGSET,
    SIGINTERRUPT,
    EXIT,
    STRICT_EXIT,
    WRITE,
    /* Of MPI and of the process manager, which MPI tells of a fatal error. */
    MPI_ABORT,
    PMPI_ABORT,
    PMI_ABORT,
    PMI2_ABORT,
    PMIX_ABORT,
    HOOKS
};

static _Atomic nl_function originals[HOOKS];
static void (*_Atomic listening)(nl_ending_cause cause);
static int launchers_socket = -1;

/* None of these functions has more than four arguments, and all are integers or pointers. */
typedef uintptr_t any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static uintptr_t call_uncovered(int hook, uintptr_t number, uintptr_t b, uintptr_t c)
{
    nl_signal_uncover((int)number);
    uintptr_t result = ((any_function *)originals[hook])(number, b, c, 0);
    nl_signal_cover((int)number);
    return result;
}

#define SEES_ACTION(function, hook)                                       \
    static uintptr_t function(uintptr_t number, uintptr_t b, uintptr_t c) \
    {                                                                     \
        return call_uncovered(hook, number, b, c);                        \
    }
SEES_ACTION(on_sigaction, SIGACTION)
SEES_ACTION(on_signal, SIGNAL)
SEES_ACTION(on_sysv_signal, SYSV_SIGNAL)
SEES_ACTION(on_sigset, SIGSET)
SEES_ACTION(on_siginterrupt, SIGINTERRUPT)

/* MPICH has the process manager's client built in. It asks on a socket, and is killed before it gets an answer. */
static ssize_t on_write(int descriptor, const void *bytes, size_t size)
{
    enum { HEAD_BYTES = 16 };
    static const char request[] = "cmd=abort";
    if (descriptor == launchers_socket &&
        memmem(bytes, size < HEAD_BYTES ? size : HEAD_BYTES, request, strlen(request)))
        listening(NL_ENDED_BY_MPI_ERROR);
    return ((__typeof__(write) *)originals[WRITE])(descriptor, bytes, size);
}

#define ENDS_PROCESS(function, hook, cause)                                       \
    static uintptr_t function(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) \
    {                                                                             \
        listening(cause);                                                         \
        return ((any_function *)originals[hook])(a, b, c, d);                     \
    }
ENDS_PROCESS(on_exit_at_once, EXIT, NL_ENDED_BY_EXIT)
ENDS_PROCESS(on_mpi_abort, MPI_ABORT, NL_ENDED_BY_MPI_ABORT)
ENDS_PROCESS(on_pmpi_abort, PMPI_ABORT, NL_ENDED_BY_MPI_ABORT)
ENDS_PROCESS(on_pmi_abort, PMI_ABORT, NL_ENDED_BY_MPI_ERROR)
ENDS_PROCESS(on_pmi2_abort, PMI2_ABORT, NL_ENDED_BY_MPI_ERROR)
ENDS_PROCESS(on_pmix_abort, PMIX_ABORT, NL_ENDED_BY_MPI_ERROR)

static const nl_redirection hooks[HOOKS] = {
    [SIGACTION] = {.name = "sigaction", .replacement = (nl_function)on_sigaction},
    [SIGNAL] = {.name = "signal", .replacement = (nl_function)on_signal},
    [BSD_SIGNAL] = {.name = "bsd_signal", .replacement = (nl_function)on_signal},
    [SYSV_SIGNAL] = {.name = "sysv_signal", .replacement = (nl_function)on_sysv_signal},
    [STRICT_SIGNAL] = {.name = "__sysv_signal", .replacement = (nl_function)on_sysv_signal},
    [SIGSET] = {.name = "sigset", .replacement = (nl_function)on_sigset},
    [SIGINTERRUPT] = {.name = "siginterrupt", .replacement = (nl_function)on_siginterrupt},
    [EXIT] = {.name = "_exit", .replacement = (nl_function)on_exit_at_once},
    [STRICT_EXIT] = {.name = "_Exit", .replacement = (nl_function)on_exit_at_once},
    [WRITE] = {.name = "write", .replacement = (nl_function)on_write},
    [MPI_ABORT] = {.name = "MPI_Abort", .replacement = (nl_function)on_mpi_abort},
    [PMPI_ABORT] = {.name = "PMPI_Abort", .replacement = (nl_function)on_pmpi_abort},
    [PMI_ABORT] = {.name = "PMI_Abort", .replacement = (nl_function)on_pmi_abort},
    [PMI2_ABORT] = {.name = "PMI2_Abort", .replacement = (nl_function)on_pmi2_abort},
    [PMIX_ABORT] = {.name = "PMIx_Abort", .replacement = (nl_function)on_pmix_abort},
};

typedef struct {
    int counts[HOOKS];
    void *functions[HOOKS];
} definitions;

static int note_definitions(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    definitions *found = data;
    nl_object object = nl_object_read(loaded);
    for (int hook = MPI_ABORT; hook < HOOKS; hook++) {
        void *function = nl_object_function(&object, hooks[hook].name);
        if (function && found->counts[hook]++ == 0)
            found->functions[hook] = function;
    }
    return 0;
}

/* A name that two libraries define, such as a real MPI and stubs, is left alone: each caller has its own. */
static void list_hooks(nl_redirection list[HOOKS])
{
    definitions found = {0};
    dl_iterate_phdr(note_definitions, &found);
    for (int hook = 0; hook < HOOKS; hook++) {
        if (found.counts[hook] == 1)
            originals[hook] = __extension__(nl_function) found.functions[hook];
        list[hook] = hooks[hook];
        list[hook].original = hook < MPI_ABORT || found.counts[hook] == 1 ? originals[hook] : NULL;
    }
}

/* Only MPI's own writes are looked at. */
static void patch(const nl_object *object, void *data)
{
    nl_redirection *list = data;
    bool may_ask_launcher = launchers_socket >= 0 && nl_object_function(object, hooks[PMPI_ABORT].name);
    list[WRITE].original = may_ask_launcher ? originals[WRITE] : NULL;
    nl_got_patch(object, list, HOOKS);
}

void nl_on_start(void)
{
}

void nl_on_load(nl_group *group)
{
    if (!listening)
        return;
    nl_redirection list[HOOKS];
    list_hooks(list);
    for (size_t i = 0; i < group->count; i++)
        patch(&group->objects[i], list);
}

void nl_hooks_set(void (*listener)(nl_ending_cause cause))
{
    if (listening)
        return;
    const char *socket = getenv("PMI_FD");
    launchers_socket = socket ? (int)strtol(socket, NULL, 10) : -1;
    for (int hook = 0; hook < MPI_ABORT; hook++)
        originals[hook] = __extension__(nl_function) dlsym(RTLD_DEFAULT, hooks[hook].name);
    listening = listener;
#ifndef NL_IS_STATIC
    nl_hear_of_loads();
#endif
    nl_redirection list[HOOKS];
    list_hooks(list);
    nl_each_bound_object(patch, list);
}

#include "runtime/endings/hooks.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "interpose/redirect.h"
#include "runtime/endings/signals.h"
#include "sampling/sampling_signal.h"

enum {
    SIGACTION,
    SIGNAL,
    SYSV_SIGNAL,
    SIGSET,
    SIGINTERRUPT,
    EXIT,
    WRITE,
    MPI_ABORT,
    PMPI_ABORT,
    PMI_ABORT,
    PMI2_ABORT,
    PMIX_ABORT,
    HOOKS
};

/* A hook reads its original first, which makes the other two visible to it. */
static _Atomic nl_function originals[HOOKS];
static void (*_Atomic listening)(nl_ending_cause cause);
static int launchers_socket = -1;

/* None of these functions has more than four arguments, and all are integers or pointers. */
typedef uintptr_t any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static uintptr_t call_uncovered(int hook, uintptr_t number, uintptr_t b, uintptr_t c)
{
    any_function *original = (any_function *)nl_original(&originals[hook]);
    nl_signal_uncover((int)number);
    nl_sampling_signal_uncover((int)number);
    uintptr_t result = original(number, b, c, 0);
    nl_sampling_signal_cover((int)number);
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
NL_PASSES_ON static ssize_t on_write(int descriptor, const void *bytes, size_t size)
{
    enum { HEAD_BYTES = 16 };
    static const char request[] = "cmd=abort";
    __typeof__(write) *original = (__typeof__(write) *)nl_original(&originals[WRITE]);
    if (descriptor == launchers_socket &&
        memmem(bytes, size < HEAD_BYTES ? size : HEAD_BYTES, request, strlen(request)))
        listening(NL_ENDED_BY_MPI_ERROR);
    return original(descriptor, bytes, size);
}

#define ENDS_PROCESS(function, hook, cause)                                       \
    static uintptr_t function(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) \
    {                                                                             \
        any_function *original = (any_function *)nl_original(&originals[hook]);   \
        listening(cause);                                                         \
        return original(a, b, c, d);                                              \
    }
ENDS_PROCESS(on_exit_at_once, EXIT, NL_ENDED_BY_EXIT)
ENDS_PROCESS(on_mpi_abort, MPI_ABORT, NL_ENDED_BY_MPI_ABORT)
ENDS_PROCESS(on_pmpi_abort, PMPI_ABORT, NL_ENDED_BY_MPI_ABORT)
ENDS_PROCESS(on_pmi_abort, PMI_ABORT, NL_ENDED_BY_MPI_ERROR)
ENDS_PROCESS(on_pmi2_abort, PMI2_ABORT, NL_ENDED_BY_MPI_ERROR)
ENDS_PROCESS(on_pmix_abort, PMIX_ABORT, NL_ENDED_BY_MPI_ERROR)

static const nl_hook of_c_library[] = {
    {"sigaction", (nl_function)on_sigaction, &originals[SIGACTION], NULL},
    {"signal", (nl_function)on_signal, &originals[SIGNAL], NULL},
    {"bsd_signal", (nl_function)on_signal, &originals[SIGNAL], NULL},
    {"__sysv_signal", (nl_function)on_sysv_signal, &originals[SYSV_SIGNAL], NULL},
    {"sysv_signal", (nl_function)on_sysv_signal, &originals[SYSV_SIGNAL], NULL},
    {"sigset", (nl_function)on_sigset, &originals[SIGSET], NULL},
    {"siginterrupt", (nl_function)on_siginterrupt, &originals[SIGINTERRUPT], NULL},
    {"_Exit", (nl_function)on_exit_at_once, &originals[EXIT], NULL},
    {"_exit", (nl_function)on_exit_at_once, &originals[EXIT], NULL},
};

/* Of MPI and of the process manager, which MPI tells of a fatal error. */
static const nl_hook of_aborts[] = {
    {"MPI_Abort", (nl_function)on_mpi_abort, &originals[MPI_ABORT], NULL},
    {"PMPI_Abort", (nl_function)on_pmpi_abort, &originals[PMPI_ABORT], NULL},
    {"PMI_Abort", (nl_function)on_pmi_abort, &originals[PMI_ABORT], NULL},
    {"PMI2_Abort", (nl_function)on_pmi2_abort, &originals[PMI2_ABORT], NULL},
    {"PMIx_Abort", (nl_function)on_pmix_abort, &originals[PMIX_ABORT], NULL},
};

static const nl_hook of_write = {"write", (nl_function)on_write, &originals[WRITE], NULL};

void nl_hooks_set(void (*listener)(nl_ending_cause cause))
{
    static const nl_hook_set c_library = {.hooks = of_c_library, .count = NL_COUNT(of_c_library)};
    static const nl_hook_set aborts = {.hooks = of_aborts, .count = NL_COUNT(of_aborts), .source = NL_IF_DEFINED_ONCE};
    static const nl_hook_set writes_of_mpi = {.hooks = &of_write, .count = 1, .is_for_caller = nl_is_mpi_library};
    if (listening)
        return;
    const char *socket = getenv("PMI_FD");
    launchers_socket = socket ? (int)strtol(socket, NULL, 10) : -1;
    listening = listener;
    nl_redirect(&c_library);
    nl_redirect(&aborts);
    if (launchers_socket >= 0)
        nl_redirect(&writes_of_mpi);
}

#include "adapters/shared/shim.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "adapters/shared/binding.h"
#include "base/descriptors.h"
#include "base/launch.h"

_Thread_local struct nl_first_call nl_first_call;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const nl_backend *_Atomic attached;
static nl_entry *called;

nl_function nl_shim_original(const char *symbol)
{
    void *address = nl_binding_of(symbol);
    if (!address) {
        char line[200];
        snprintf(line, sizeof line, "no library of the program defines %s; link it with -Wl,--no-as-needed", symbol);
        nl_write_line(line);
        _exit(127);
    }
    return __extension__(nl_function) address;
}

/* The lock is not held while the loader is asked, which has a lock of its own. */
static nl_function find_target(struct nl_first_call call)
{
    int their_errno = errno;
    const nl_backend *backend = attached;
    nl_function real = nl_shim_original(call.symbol), wrapper = backend ? backend->wrap(call.wrapper, real) : NULL;
    nl_function target = wrapper ? wrapper : real;
    pthread_mutex_lock(&lock);
    if (backend == attached)
        call.entry->target = target;
    if (!call.entry->is_listed) {
        call.entry->is_listed = true;
        call.entry->next = called;
        called = call.entry;
    }
    pthread_mutex_unlock(&lock);
    errno = their_errno;
    return target;
}

/* It takes as many arguments as the longest entry has. The surplus is garbage, which the target never reads. */
static nl_word make_first_call(nl_word a, nl_word b, nl_word c, nl_word d, nl_word e, nl_word f, nl_word g, nl_word h,
                               nl_word i, nl_word j, nl_word k, nl_word l, nl_word m, nl_word n, nl_word o, nl_word p)
{
    return ((__typeof__(make_first_call) *)find_target(nl_first_call))(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
}

const nl_function nl_make_first_call = (nl_function)make_first_call;

bool nl_shim_folder(char *folder, size_t size)
{
    Dl_info own;
    const char *slash = dladdr(&lock, &own) ? strrchr(own.dli_fname, '/') : NULL;
    return slash && (size_t)snprintf(folder, size, "%.*s/" NL_BACKEND_FOLDER, (int)(slash - own.dli_fname),
                                     own.dli_fname) < size;
}

void nl_shim_attach(const nl_backend *backend)
{
    pthread_mutex_lock(&lock);
    attached = backend;
    for (nl_entry *entry = called; entry; entry = entry->next)
        entry->target = (nl_function)0;
    pthread_mutex_unlock(&lock);
}

void nl_shim_warn(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (nl_launched_rank() == 0)
        nl_write_line(line);
}

#include "adapters/kokkos/names.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adapters/shared/id_cache.h"
#include "loader/symbols.h"

enum { LONGEST = 4096 };

static nestlog_id make_event(const void *text)
{
    const char *name = text;
    return nestlog_register(NESTLOG_EVENT, *name ? name : "unnamed", LONGEST, "kokkos");
}

static char *(*demangle)(const char *mangled, char *buffer, size_t *length, int *status);

static void find_demangle(void)
{
    demangle = __extension__(__typeof__(demangle)) nl_find_symbol("__cxa_demangle");
}

/* The caller frees it. NULL unless the text is the mangled name of a class. */
static char *class_named(const char *text, size_t length)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!length || !strchr("NZ123456789", *text))
        return NULL;
    pthread_once(&once, find_demangle);
    char *mangled = demangle ? strndup(text, length) : NULL;
    char *name = mangled ? demangle(mangled, NULL, NULL, &(int){0}) : NULL;
    free(mangled);
    return name;
}

static nestlog_id make_kernel(const void *text)
{
    const char *label = text;
    const char *slash = strchrnul(label, '/');
    char *functor = class_named(label, (size_t)(slash - label));
    if (!functor)
        return make_event(label);
    const char *rest = *slash ? slash + 1 : slash;
    char name[LONGEST], *tag = class_named(rest, strlen(rest));
    snprintf(name, sizeof name, "%s%s%s", functor, *slash ? "/" : "", tag ? tag : rest);
    free(functor);
    free(tag);
    return make_event(name);
}

static nestlog_id make_region(const void *name)
{
    return nestlog_event(*(const char *)name ? name : "unnamed");
}

nestlog_id nl_kokkos_region(const char *name)
{
    static nl_id_cache regions;
    return nl_cached_id(&regions, name, strlen(name), make_region);
}

nestlog_id nl_kokkos_kernel(const char *label)
{
    static nl_id_cache kernels;
    return nl_cached_id(&kernels, label, strlen(label), make_kernel);
}

nestlog_id nl_kokkos_event(const char *name)
{
    static nl_id_cache events;
    return nl_cached_id(&events, name, strlen(name), make_event);
}

nestlog_id nl_kokkos_copy(const nl_kokkos_space *from, const nl_kokkos_space *to)
{
    int most = (int)sizeof to->name;
    char name[2 * sizeof to->name + 32];
    snprintf(name, sizeof name, "deep_copy %.*s to %.*s", most, from->name, most, to->name);
    return nl_kokkos_event(name);
}

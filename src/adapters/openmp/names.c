#include "adapters/openmp/names.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "adapters/shared/id_cache.h"
#include "base/private_api.h"

enum { NO_EVENT = -1 }; /* no event has this id, and unlike 0 it is cached */

static const void *runtime;

void nl_openmp_set_runtime(const void *address)
{
    Dl_info library;
    runtime = dladdr(address, &library) ? library.dli_fbase : NULL;
}

static bool is_in_runtime(const void *address)
{
    Dl_info library;
    return dladdr(address, &library) && library.dli_fbase == runtime;
}

/* If the call there is not of the runtime, it is of a function that has jumped to the runtime as its last act. */
static nestlog_id make_event(const void *key)
{
    const char *return_address = *(const char *const *)key;
    const char *call = return_address - 1; /* it may be its function's last instruction */
    if (is_in_runtime(call))
        return NO_EVENT;
    const void *callee = nestlog_private_callee(return_address);
    char *function = nestlog_private_function_at(callee && !is_in_runtime(callee) ? callee : call), *name;
    nestlog_id id = 0;
    if (asprintf(&name, "%s (parallel)", function ? function : "generated code") >= 0) {
        id = nestlog_register(NESTLOG_EVENT, name, SIZE_MAX, "openmp");
        free(name);
    }
    free(function);
    return id ? id : NO_EVENT;
}

nestlog_id nl_openmp_region(const void *return_address)
{
    static nl_id_cache regions;
    nestlog_id id = return_address ? nl_cached_id(&regions, &return_address, sizeof return_address, make_event) : 0;
    return id == NO_EVENT ? 0 : id;
}

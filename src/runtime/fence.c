#include "runtime/fence.h"

#include <link.h>

#include "loader/symbols.h"
#include "recorder/capture.h"
#include "recorder/process.h"

#define KEY "NESTLOG_FENCE"

const char *const nl_gpu_words[] = {[NL_NO_GPU] = "none", [NL_CUDA] = "cuda", [NL_HIP] = "hip"};

/* CUDA's driver comes first: it is there even if the runtime is linked statically, and it starts no context on a thread
 * that has none. */
static const char *const calls[NL_GPUS][2] = {
    [NL_CUDA] = {"cuCtxSynchronize", "cudaDeviceSynchronize"}, [NL_HIP] = {"hipDeviceSynchronize"}};

static _Atomic nl_gpu chosen;
static int (*_Atomic synchronize)(void);

static nestlog_status set_fence(void (*function)(void *), void *context, const char *description)
{
    nl_lock();
    nl_process.shared.fence = (nl_fence){.function = function, .context = context};
    nl_process_publish();
    nl_unlock();
    return description ? nl_capture_metadata(NL_META_USER, KEY, description) : NESTLOG_OK;
}

nestlog_status nestlog_set_fence(void (*function)(void *context), void *context)
{
    return nl_is_off() ? NESTLOG_OK : set_fence(function, context, function ? "the program's own" : NULL);
}

static int count_loads(struct dl_phdr_info *library, size_t size, void *loads)
{
    (void)size;
    *(uint64_t *)loads = library->dlpi_adds;
    return 1;
}

/* It looks again whenever a library has been loaded, until it has the first choice. */
static void look_for_runtime(void)
{
    static _Atomic uint64_t loads_seen;
    static _Atomic bool is_settled;
    uint64_t loads = 0;
    if (is_settled || !dl_iterate_phdr(count_loads, &loads) || atomic_exchange(&loads_seen, loads) == loads)
        return;
    for (int i = 0; i < 2 && calls[chosen][i]; i++) {
        void *found = nl_find_symbol(calls[chosen][i]);
        if (found) {
            synchronize = __extension__(int (*)(void)) found;
            is_settled = i == 0;
            nl_capture_metadata(NL_META_USER, KEY, nl_gpu_words[chosen]);
            return;
        }
    }
}

static void wait_for_gpu(void *unused)
{
    (void)unused;
    look_for_runtime();
    int (*call)(void) = synchronize;
    if (call)
        call();
}

void nl_fence_with(nl_gpu gpu)
{
    if (gpu == NL_NO_GPU || nl_process.shared.fence.function)
        return;
    chosen = gpu;
    set_fence(wait_for_gpu, NULL, "not fenced, for want of that runtime");
}

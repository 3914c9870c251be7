#include "runtime/fence.h"

#include "base/private_api.h"
#include "loader/scope.h"
#include "loader/symbols.h"
#include "recorder/capture.h"
#include "recorder/process.h"

#define KEY "NESTLOG_FENCE"

const char *const nl_gpu_words[] = {[NL_NO_GPU] = "none", [NL_CUDA] = "cuda", [NL_HIP] = "hip"};

static _Atomic bool has_had_fence;

static nestlog_status set_fence(void (*function)(void *), void *context, const char *description)
{
    nl_lock();
    nl_process.shared.fence = (nl_fence){.function = function, .context = context};
    nl_process_publish();
    nl_unlock();
    has_had_fence |= description != NULL;
    return description ? nl_capture_metadata(NL_META_USER, KEY, description) : NESTLOG_OK;
}

nestlog_status nestlog_set_fence(void (*function)(void *context), void *context)
{
    return nl_is_off() ? NESTLOG_OK : set_fence(function, context, function ? "the program's own" : NULL);
}

void nestlog_private_enter_kernel(bool is_on_device)
{
    static atomic_flag has_said = ATOMIC_FLAG_INIT;
    nl_process.open_kernels++;
    if (is_on_device && !has_had_fence && !nl_is_off() && !atomic_flag_test_and_set(&has_said))
        nl_capture_metadata(NL_META_USER, KEY, "off, so device time is not in the events of Kokkos's kernels");
}

void nestlog_private_leave_kernel(void)
{
    nl_process.open_kernels--;
}

/* --- The runtimes. Starting one would fix the choice of device, which the program may have yet to make --- */

enum { MOST_CALLS = 3 };

typedef struct {
    const char *names[MOST_CALLS];
    bool (*synchronize)(void *const calls[MOST_CALLS]); /* false if the runtime has not been started */
} runtime;

/* The driver is there even if the runtime is linked statically. It fails on a thread that has no context. */
static bool synchronize_cuda(void *const calls[MOST_CALLS])
{
    return (__extension__(int (*)(void)) calls[0])() == 0;
}

/* Every call of HIP starts it, so we ask the layer below, which fails until then. A call may also clear the thread's
 * last error, so there is none while the program has one to fetch. */
static bool synchronize_hip(void *const calls[MOST_CALLS])
{
    enum { MAJOR_VERSION = 0 };
    if ((__extension__(int (*)(int, void *)) calls[0])(MAJOR_VERSION, &(uint16_t){0}) != 0)
        return false;
    if ((__extension__(int (*)(void)) calls[1])() == 0)
        (__extension__(int (*)(void)) calls[2])();
    return true;
}

static const runtime runtimes[NL_GPUS] = {
    [NL_CUDA] = {.names = {"cuCtxSynchronize"}, .synchronize = synchronize_cuda},
    [NL_HIP] = {.names = {"hsa_system_get_info", "hipPeekAtLastError", "hipDeviceSynchronize"},
                .synchronize = synchronize_hip}};

static _Atomic nl_gpu chosen;

/* NULL until the program has loaded them all. It looks again whenever a library has been loaded. */
static void *const *find_calls(void)
{
    static void *calls[MOST_CALLS];
    static _Atomic uint64_t loads_seen;
    static _Atomic bool is_found;
    static atomic_flag is_looking = ATOMIC_FLAG_INIT;
    uint64_t loads = is_found ? loads_seen : nl_count_loads();
    if (loads != loads_seen && !atomic_flag_test_and_set(&is_looking)) {
        const char *const *names = runtimes[chosen].names;
        bool has_all = true;
        for (int i = 0; !is_found && has_all && i < MOST_CALLS && names[i]; i++)
            has_all = (calls[i] = nl_find_symbol(names[i]));
        loads_seen = loads;
        is_found = has_all;
        atomic_flag_clear(&is_looking);
    }
    return is_found ? calls : NULL;
}

static void wait_for_gpu(void *unused)
{
    (void)unused;
    static atomic_flag has_fenced = ATOMIC_FLAG_INIT;
    void *const *calls = find_calls();
    if (calls && runtimes[chosen].synchronize(calls) && !atomic_flag_test_and_set(&has_fenced))
        nl_capture_metadata(NL_META_USER, KEY, nl_gpu_words[chosen]);
}

void nl_fence_with(nl_gpu gpu)
{
    if (gpu == NL_NO_GPU || nl_process.shared.fence.function)
        return;
    chosen = gpu;
    set_fence(wait_for_gpu, NULL, "not fenced, for want of that runtime");
}

/* A GPU runtime whose kernels move a clock when they are waited for. Like the real ones it starts at its first call,
 * but the driver below it does not. */
#include <stdint.h>
#include <stdio.h>

#define EXPORT __attribute__((visibility("default")))

static uint64_t *clock_ns, launched_ns;
static int last_error;

EXPORT void launch(uint64_t *clock, uint64_t ns)
{
    clock_ns = clock;
    launched_ns += ns;
    last_error = ns == 0; /* an empty kernel fails */
}

static int synchronize(void)
{
    if (!clock_ns)
        return puts("the runtime was started before the program chose its device");
    *clock_ns += launched_ns;
    launched_ns = 0;
#ifndef IS_cuda
    last_error = 0;
#endif
    return 0;
}

EXPORT int wait_for_device(void)
{
    int error = last_error;
    synchronize();
    return error;
}

#ifdef IS_cuda
EXPORT int cuCtxSynchronize(void)
{
    return clock_ns ? synchronize() : 3;
}

EXPORT int cudaDeviceSynchronize(void)
{
    return synchronize();
}
#else
EXPORT int hsa_system_get_info(int attribute, void *value)
{
    (void)attribute, (void)value;
    return clock_ns ? 0 : 0x100b;
}

EXPORT int hipPeekAtLastError(void)
{
    return clock_ns ? last_error : synchronize();
}

EXPORT int hipDeviceSynchronize(void)
{
    return synchronize();
}
#endif

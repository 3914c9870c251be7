/* A GPU runtime whose kernels move a clock when they are waited for. */
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

static uint64_t *clock_ns, launched_ns;

EXPORT void launch(uint64_t *clock, uint64_t ns)
{
    clock_ns = clock;
    launched_ns += ns;
}

EXPORT int SYNCHRONIZE(void)
{
    if (clock_ns)
        *clock_ns += launched_ns;
    launched_ns = 0;
    return 0;
}

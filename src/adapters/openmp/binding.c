#include "adapters/openmp/binding.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdbool.h>

/* conda's libgomp may be a link to LLVM's. */
static bool is_displaced(void *gomp)
{
    void *in_use = dlsym(RTLD_DEFAULT, "GOMP_parallel");
    return in_use && in_use != dlsym(gomp, "GOMP_parallel") && !dlsym(gomp, "__kmpc_fork_call");
}

static void bind_to_all_places(void *gomp)
{
    int (*count_places)(void) = __extension__(int (*)(void)) dlsym(gomp, "omp_get_num_places");
    int (*count_cpus)(int) = __extension__(int (*)(int)) dlsym(gomp, "omp_get_place_num_procs");
    void (*list_cpus)(int, int *) = __extension__(void (*)(int, int *)) dlsym(gomp, "omp_get_place_proc_ids");
    cpu_set_t all;
    CPU_ZERO(&all);
    for (int place = 0; count_places && count_cpus && list_cpus && place < count_places(); place++) {
        int cpus[CPU_SETSIZE], count = count_cpus(place);
        if (count > CPU_SETSIZE)
            return;
        list_cpus(place, cpus);
        for (int i = 0; i < count; i++)
            CPU_SET(cpus[i], &all);
    }
    if (CPU_COUNT(&all))
        sched_setaffinity(0, sizeof all, &all);
}

void nl_undo_gccs_binding(void)
{
    void *gomp = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (gomp && is_displaced(gomp))
        bind_to_all_places(gomp);
    dlerror();
}

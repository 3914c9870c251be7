/* `kernels LIBRARY FUNCTION [own]` loads a stand-in runtime after init, launches in two events, and waits in a third.
 */
#include <dlfcn.h>
#include <nestlog.h>

static uint64_t now;
static int (*synchronize)(void);

static uint64_t read_clock(void *unused)
{
    (void)unused;
    return now;
}

static void own_fence(void *name)
{
    nestlog_begin(nestlog_event(name));
    nestlog_end(nestlog_event(name));
    synchronize();
}

int main(int argc, char **argv)
{
    nestlog_set_clock(read_clock, NULL);
    nestlog_init(MPI_COMM_NULL);
    nestlog_begin(nestlog_event("step"));
    void *library = argc > 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!library)
        return 2;
    void (*launch)(uint64_t *, uint64_t) = __extension__(void (*)(uint64_t *, uint64_t)) dlsym(library, "launch");
    synchronize = __extension__(int (*)(void)) dlsym(library, argv[2]);
    if (argc > 3)
        nestlog_set_fence(own_fence, "fence");
    launch(&now, 1);
    nestlog_begin(nestlog_event("flux"));
    launch(&now, 20);
    nestlog_end(nestlog_event("flux"));
    nestlog_begin(nestlog_event("copy"));
    launch(&now, 300);
    synchronize();
    nestlog_end(nestlog_event("copy"));
    nestlog_end(nestlog_event("step"));
    return nestlog_finalize();
}

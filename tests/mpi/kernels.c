/* `kernels LIBRARY [own]` loads a stand-in runtime after init, launches in two events, and waits in a third.
 */
#include <dlfcn.h>
#include <nestlog.h>
#include <stdbool.h>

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
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!library)
        return 2;
    void (*launch)(uint64_t *, uint64_t) = __extension__(void (*)(uint64_t *, uint64_t)) dlsym(library, "launch");
    synchronize = __extension__(int (*)(void)) dlsym(library, "wait_for_device");
    nestlog_begin(nestlog_event("choose a device"));
    nestlog_end(nestlog_event("choose a device"));
    launch(&now, 1);
    if (argc > 2)
        nestlog_set_fence(own_fence, "fence");
    nestlog_begin(nestlog_event("flux"));
    launch(&now, 20);
    nestlog_end(nestlog_event("flux"));
    nestlog_begin(nestlog_event("copy"));
    launch(&now, 300);
    synchronize();
    nestlog_end(nestlog_event("copy"));
    launch(&now, 0);
    nestlog_end(nestlog_event("step"));
    bool has_kept_error = synchronize();
    return has_kept_error ? (int)nestlog_finalize() : 3;
}

/* What is added to a call on a file, by comparing it with the same through a pointer, which is never redirected. */
#include <dlfcn.h>
#include <nestlog.h>
#include <stdio.h>
#include <unistd.h>

#include "timing.h"

static char data[64];
static FILE *stream;
static __typeof__(pread) *bare_pread;
static __typeof__(fwrite) *bare_fwrite;
static volatile size_t sink;

static void run_pread(int repeats)
{
    for (int i = 0, file = fileno(stream); i < repeats; i++)
        sink = (size_t)pread(file, data, sizeof data, 0);
}

static void run_bare_pread(int repeats)
{
    for (int i = 0, file = fileno(stream); i < repeats; i++)
        sink = (size_t)bare_pread(file, data, sizeof data, 0);
}

static void run_fwrite(int repeats)
{
    fseek(stream, 0, SEEK_SET);
    for (int i = 0; i < repeats; i++)
        sink = fwrite(data, 1, sizeof data, stream);
}

static void run_bare_fwrite(int repeats)
{
    fseek(stream, 0, SEEK_SET);
    for (int i = 0; i < repeats; i++)
        sink = bare_fwrite(data, 1, sizeof data, stream);
}

/* The argument is a label. */
int main(int argc, char **argv)
{
    if (argc != 2 || nestlog_init(MPI_COMM_NULL) != NESTLOG_OK || !(stream = tmpfile()))
        return 1;
    bare_pread = __extension__(__typeof__(pread) *) dlsym(RTLD_DEFAULT, "pread");
    bare_fwrite = __extension__(__typeof__(fwrite) *) dlsym(RTLD_DEFAULT, "fwrite");
    run_bare_fwrite(1);
    fflush(stream);
    workload ways[] = {{"floor", run_floor},
                       {"pread", run_pread},
                       {"bare", run_bare_pread},
                       {"fwrite", run_fwrite},
                       {"bare", run_bare_fwrite}};
    measure(ways, sizeof ways / sizeof *ways, 500, 400);
    for (size_t i = 0; i < 2; i++) {
        const workload *call = &ways[1 + 2 * i], *bare = call + 1;
        print_figure((call->best_ns - bare->best_ns) / ways->best_ns, "floors", "added to %s of 64 bytes, %s",
                     call->name, argv[1]);
    }
    return (int)nestlog_finalize();
}

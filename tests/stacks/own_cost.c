/* Spends its time in nestlog, or in a function and an event of one name. The argument says which. */
#include <nestlog.h>
#include <string.h>

#include "spin.h"

OWN_FRAME void solve(void)
{
    SPIN(0.1);
    NESTLOG_SCOPE("solve");
}

OWN_FRAME void call_mpi(void)
{
    for (double end = thread_seconds() + 0.5; thread_seconds() < end;)
        for (int i = 0; i < 1000; i++)
            MPI_Barrier(MPI_COMM_SELF);
}

static void wait_for_gpu(void *unused)
{
    (void)unused;
    SPIN(0.1);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    nestlog_id outer = nestlog_event("outer");
    nestlog_begin(outer);
    if (strcmp(argv[1], "calls") == 0)
        call_mpi();
    else if (strcmp(argv[1], "namesakes") == 0)
        solve();
    else
        nestlog_set_fence(wait_for_gpu, NULL);
    nestlog_end(outer);
    return MPI_Finalize();
}

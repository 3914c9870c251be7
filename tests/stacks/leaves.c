/* Works and waits in code that has no frame. On Arm its return address is then in a register, which the kernel does not
 * show for a blocked thread. */
#include <mpi.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "spin.h"

static volatile int sink;

OWN_FRAME void leaf(void)
{
    for (int turn = 0; turn < 100000; turn++)
        sink = turn;
}

OWN_FRAME void in_leaf(void)
{
    for (double end = thread_seconds() + 0.3; thread_seconds() < end;)
        leaf();
}

/* Much of its time is in the linker's stubs, and in the kernel's vDSO. */
OWN_FRAME void in_stubs(const char *text)
{
    struct timespec now;
    for (double end = thread_seconds() + 0.3; thread_seconds() < end;) {
        for (int turn = 0; turn < 1000; turn++) {
            clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
            sink = strchr(text, sink) != NULL;
        }
    }
}

OWN_FRAME void asleep_in_leaf(void)
{
    sink = (int)syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 500000000}, NULL);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    in_leaf();
    in_stubs(argv[0]);
    asleep_in_leaf();
    return MPI_Finalize();
}

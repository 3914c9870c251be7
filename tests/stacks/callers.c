/* Calls MPI from places that a remembered stack could be mistaken for. With an argument it ends stuck, and is killed.
 */
#include <alloca.h>
#include <nestlog.h>
#include <signal.h>
#include <unistd.h>

#include "spin.h"

static volatile int sink;

OWN_FRAME void exchange(void)
{
    int value = 1;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* the line of the call */
    sink = value;
}

/* Their frames are of one size. */
OWN_FRAME void forward(void)
{
    exchange();
    sink = 1;
}

OWN_FRAME void reverse(void)
{
    exchange();
    sink = 2;
}

OWN_FRAME void sized(size_t bytes)
{
    _Alignas(64) volatile char aligned[64];
    volatile char *room = alloca(bytes);
    room[0] = aligned[0] = 0;
    exchange();
    sink = room[0] + aligned[0];
}

/* The two reach the same depth, and the deeper leaves the other's return address behind. */
OWN_FRAME void shallow(void)
{
    sized(1024 + 64);
    sink = 3;
}

OWN_FRAME void deep(void)
{
    volatile char room[64];
    room[0] = 0;
    sized(1024);
    sink = (unsigned char)room[0];
}

OWN_FRAME void kernel(double seconds)
{
    SPIN(seconds);
}

/* As PETSc begins its events: from further down the stack than the functions that follow. */
OWN_FRAME void begin_from_afar(void)
{
    volatile char room[4096];
    room[0] = (char)nestlog_begin(nestlog_event("solve"));
    sink = (unsigned char)room[0];
}

OWN_FRAME void solve(void)
{
    begin_from_afar();
    kernel(0.2);
    forward();
    nestlog_end(nestlog_event("solve"));
    sink = 4;
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 100; i++) {
        forward();
        reverse();
        reverse();
        shallow();
        deep();
    }
    exchange();
    solve();
    if (argc > 1 && rank == 0) {
        alarm(1);
        kernel(60);
    }
    if (argc > 1)
        reverse();
    return MPI_Finalize();
}

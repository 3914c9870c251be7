/* What the MPI adapter adds to a call: the same calls through MPI_ and through PMPI_, by one rank to itself.
 * With an argument, under MPI_THREAD_MULTIPLE. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "timing.h"

#define SELF MPI_COMM_SELF

enum { FLOOR, BARE, WRAPPED, WAYS };

static double out[8], in[8];
static MPI_Request persistent[2], unanswered;

static bool is_wrapped;
#define CALL(name) (is_wrapped ? MPI_##name : PMPI_##name)

static void barrier(void)
{
    CALL(Barrier)(SELF);
}

static void allreduce(void)
{
    CALL(Allreduce)(out, in, 1, MPI_DOUBLE, MPI_SUM, SELF);
}

static void broadcast(void)
{
    CALL(Bcast)(out, 8, MPI_DOUBLE, 0, SELF);
}

static void alltoallv(void)
{
    static const int counts[] = {8}, places[] = {0};
    CALL(Alltoallv)(out, counts, places, MPI_DOUBLE, in, counts, places, MPI_DOUBLE, SELF);
}

static void sendrecv(void)
{
    CALL(Sendrecv)(out, 8, MPI_DOUBLE, 0, 0, in, 8, MPI_DOUBLE, 0, 0, SELF, MPI_STATUS_IGNORE);
}

static void halo(void)
{
    MPI_Request requests[2];
    MPI_Status statuses[2];
    CALL(Irecv)(in, 8, MPI_DOUBLE, 0, 0, SELF, &requests[0]);
    CALL(Isend)(out, 8, MPI_DOUBLE, 0, 0, SELF, &requests[1]);
    CALL(Waitall)(2, requests, statuses);
}

static void restart(void)
{
    MPI_Status statuses[2];
    CALL(Startall)(2, persistent);
    CALL(Waitall)(2, persistent, statuses);
}

static void test_in_vain(void)
{
    int is_done;
    CALL(Test)(&unanswered, &is_done, MPI_STATUS_IGNORE);
}

static struct {
    const char *name;
    void (*play)(void);
    int calls;
    double best_ns[WAYS];
} scenes[] = {{"Barrier", barrier, 1},           {"Allreduce", allreduce, 1}, {"Bcast", broadcast, 1},
              {"Alltoallv", alltoallv, 1},       {"Sendrecv", sendrecv, 1},   {"Irecv, Isend, Waitall", halo, 3},
              {"Startall, Waitall", restart, 2}, {"Test", test_in_vain, 1}};

enum { SCENES = sizeof scenes / sizeof *scenes };

static void (*play)(void);

static void run_bare(int repeats)
{
    for (int i = 0; i < repeats; i++)
        play();
}

static void run_wrapped(int repeats)
{
    is_wrapped = true;
    run_bare(repeats);
    is_wrapped = false;
}

static void measure_scene(int scene, bool is_first)
{
    workload ways[WAYS] = {{"floor", run_floor}, {"bare", run_bare}, {"wrapped", run_wrapped}};
    play = scenes[scene].play;
    measure(ways, WAYS, 500, 20);
    for (int way = 0; way < WAYS; way++)
        if (is_first || ways[way].best_ns < scenes[scene].best_ns[way])
            scenes[scene].best_ns[way] = ways[way].best_ns;
}

static void print_scene(int scene, const char *suffix)
{
    const double *ns = scenes[scene].best_ns;
    double added_ns = (ns[WRAPPED] - ns[BARE]) / scenes[scene].calls;
    print_figure(added_ns / ns[FLOOR], "floors", "added to %s%s", scenes[scene].name, suffix);
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Recv_init(in, 8, MPI_DOUBLE, 0, 0, SELF, &persistent[0]);
    MPI_Send_init(out, 8, MPI_DOUBLE, 0, 0, SELF, &persistent[1]);
    MPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &unanswered);

    for (int pass = 0; pass < 30; pass++) /* so that every scene meets the machine at its quietest */
        for (int i = 0; i < SCENES; i++)
            measure_scene(i, pass == 0);
    for (int i = 0; i < SCENES; i++)
        print_scene(i, argc > 1 ? ", threaded" : getenv("NESTLOG_SPOOL") ? ", spooled" : "");

    MPI_Send(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    MPI_Wait(&unanswered, MPI_STATUS_IGNORE);
    MPI_Request_free(&persistent[0]);
    MPI_Request_free(&persistent[1]);
    return MPI_Finalize();
}

/* Legal MPI programs that a careless tool would hang or crash. The argument names one. */
#include <mpi.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank;
static char *program;
static jmp_buf after_error;

static void reduce_100_times(void)
{
    for (int i = 0, sum; i < 100; i++)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static void use_handler(MPI_Comm_errhandler_function *function)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(function, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
}

static void send_to_nobody(void)
{
    MPI_Send(&rank, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
}

static void jump_out(MPI_Comm *comm, int *code, ...)
{
    (void)comm, (void)code;
    longjmp(after_error, 1);
}

static void handler_jumps(void)
{
    use_handler(jump_out);
    if (rank == 0 && !setjmp(after_error))
        send_to_nobody();
    reduce_100_times();
}

static void join_the_others(MPI_Comm *comm, int *code, ...)
{
    (void)code;
    MPI_Barrier(*comm);
}

static void handler_joins(void)
{
    use_handler(join_the_others);
    if (rank == 0)
        send_to_nobody();
    else
        MPI_Barrier(MPI_COMM_WORLD);
    reduce_100_times();
}

static void null_arguments(void)
{
    MPI_Comm own;
    MPI_Comm_dup(MPI_COMM_SELF, &own);
    MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
    printf("%s\n", MPI_Send(&rank, 1, MPI_DATATYPE_NULL, 0, 0, own) == MPI_SUCCESS ? "sent" : "refused");
}

/* The child does not run under nestlog. */
static void spawn_and_merge(void)
{
    MPI_Comm parent, between, all, copy;
    MPI_Comm_get_parent(&parent);
    if ((between = parent) == MPI_COMM_NULL)
        MPI_Comm_spawn(program, (char *[]){"spawn", NULL}, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &between,
                       MPI_ERRCODES_IGNORE);
    MPI_Intercomm_merge(between, parent != MPI_COMM_NULL, &all);
    MPI_Comm_dup(all, &copy);
    int sum = 1;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, copy);
    MPI_Barrier(MPI_COMM_WORLD);
    if (parent == MPI_COMM_NULL)
        printf("%d\n", sum);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&all);
    MPI_Comm_disconnect(&between);
}

static MPI_Datatype strided;
static double numbers[200];

static void *send_strided(void *unused)
{
    MPI_Ssend(numbers, 1, strided, 0, 0, MPI_COMM_SELF);
    return unused;
}

/* The second type may take the memory and the handle of the first. */
static void type_is_freed_during_a_send(void)
{
    pthread_t sender;
    MPI_Type_vector(100, 1, 2, MPI_DOUBLE, &strided);
    MPI_Type_commit(&strided);
    pthread_create(&sender, NULL, send_strided, NULL);
    MPI_Probe(0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Type_free(&(MPI_Datatype){strided});
    double in[100];
    MPI_Datatype other;
    MPI_Recv(in, 100, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Type_contiguous(3, MPI_CHAR, &other);
    pthread_join(sender, NULL);
}

/* On MPICH, which allows it. */
static void neighbours_that_are_nobody(void)
{
    int neighbours[] = {MPI_PROC_NULL, 0}, out[2] = {0}, in[2];
    MPI_Comm graph;
    MPI_Dist_graph_create_adjacent(MPI_COMM_SELF, 2, neighbours, (int[]){1, 1}, 2, neighbours, (int[]){1, 1},
                                   MPI_INFO_NULL, 0, &graph);
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, graph);
}

static void one_is_killed_before_the_end(void)
{
    unsetenv("LD_PRELOAD"); /* a shell cannot load libraries that were built with sanitizers */
    if (rank == 0 && system(getenv("BEFORE_THE_KILL")) == 0)
        raise(SIGKILL);
}

static const struct {
    const char *name;
    void (*run)(void);
} scenes[] = {{"jump", handler_jumps},
              {"join", handler_joins},
              {"null", null_arguments},
              {"late", one_is_killed_before_the_end},
              {"spawn", spawn_and_merge},
              {"type", type_is_freed_during_a_send},
              {"nobody", neighbours_that_are_nobody}};

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, strcmp(argv[1], "type") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    program = argv[0];
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(scenes[i].name, argv[1]) == 0)
            scenes[i].run();
    return MPI_Finalize();
}

/* Makes MPI calls of every family on three ranks, each scene in an event of its name. test_mpi.py has the figures.
 * Receive buffers are larger than the messages, and arguments that MPI ignores are given values that are no good. */
#include <nestlog.h>

enum { RANKS = 3, ROOM = 64, MANY = 1000 };

#define WORLD MPI_COMM_WORLD
#define IGNORED -1, MPI_DATATYPE_NULL

static int rank, left, right, out[ROOM], in[MANY][ROOM];
static const int counts[RANKS] = {1, 2, 3}, places[RANKS] = {0, 8, 16};

static void expect(int condition)
{
    if (!condition)
        MPI_Abort(WORLD, 3);
}

static void blocking(void)
{
    MPI_Status status;
    MPI_Message message;
    MPI_Datatype gapped;
    MPI_Type_vector(2, 1, 4, MPI_INT, &gapped);
    MPI_Type_commit(&gapped);
    if (rank == 0) {
        MPI_Send(out, 3, gapped, 1, 7, WORLD);
        MPI_Ssend(out, 5, MPI_INT, 2, 0, WORLD);
        MPI_Send(out, 0, MPI_INT, 1, 0, WORLD);
    } else if (rank == 1) {
        MPI_Probe(0, 7, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        expect(status.MPI_SOURCE == 0 && status.MPI_TAG == 7);
        MPI_Recv(in, ROOM, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Mprobe(0, 0, WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(in, ROOM, MPI_INT, &message, MPI_STATUS_IGNORE);
    }
    MPI_Type_free(&gapped);
    MPI_Barrier(WORLD);
    MPI_Sendrecv(out, rank + 1, MPI_INT, right, 0, in, ROOM, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(in, 2, MPI_INT, right, 0, left, 0, WORLD, MPI_STATUS_IGNORE);
}

static void nobody(void)
{
    MPI_Request requests[2];
    MPI_Sendrecv(out, 1, MPI_INT, MPI_PROC_NULL, 0, in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Isend(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[0]);
    MPI_Irecv(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Irecv(in, ROOM, MPI_INT, left, 99, WORLD, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

/* A send, then a receive of `count` integers. */
static MPI_Request *exchange(int count)
{
    static MPI_Request requests[2];
    MPI_Issend(out, count, MPI_INT, right, 0, WORLD, &requests[0]);
    MPI_Irecv(in, ROOM, MPI_INT, left, 0, WORLD, &requests[1]);
    return requests;
}

static void completion(void)
{
    int flag = 0, index = 0, count = 0, indices[2];
    MPI_Status statuses[2];
    MPI_Request *requests = exchange(1);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Waitall(2, exchange(2), statuses);
    expect(statuses[1].MPI_SOURCE == left);
    for (exchange(3); index != MPI_UNDEFINED;)
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    for (exchange(4); count != MPI_UNDEFINED;)
        MPI_Waitsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
    for (exchange(5); requests[0] != MPI_REQUEST_NULL || requests[1] != MPI_REQUEST_NULL;)
        MPI_Test(&requests[requests[0] == MPI_REQUEST_NULL], &flag, MPI_STATUS_IGNORE);
    for (exchange(6), flag = 0; !flag;)
        MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
    for (exchange(7), flag = 0; !flag || index != MPI_UNDEFINED;)
        MPI_Testany(2, requests, &index, &flag, statuses);
    for (exchange(8), count = 0; count != MPI_UNDEFINED;)
        MPI_Testsome(2, requests, &count, indices, statuses);
}

static void many(void)
{
    static MPI_Request requests[MANY];
    for (int i = 0; i < MANY; i++)
        MPI_Irecv(in[i], ROOM, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i]);
    for (int i = 0; i < MANY; i++)
        MPI_Send(out, 1 + i % 2, MPI_INT, 0, i, MPI_COMM_SELF);
    for (int i = 0; i < MANY; i += 2)
        MPI_Wait(&requests[i * 7 % MANY], MPI_STATUS_IGNORE);
    MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE);
}

static void persistent(void)
{
    MPI_Request requests[2];
    MPI_Recv_init(in, ROOM, MPI_INT, left, 0, WORLD, &requests[0]);
    MPI_Send_init(out, 3, MPI_INT, right, 0, WORLD, &requests[1]);
    for (int round = 0; round < 4; round++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE); /* not active */
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Send_init(out, 5, MPI_INT, right, 0, WORLD, &requests[1]); /* likely with a handle of before */
    MPI_Start(&requests[1]);
    MPI_Recv(in, ROOM, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Request_free(&requests[1]);
}

static void failure(void)
{
    MPI_Comm comm;
    MPI_Request request;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN); /* where MPICH raises a wait's error */
    expect(MPI_Send(out, 1, MPI_INT, RANKS, 0, comm) != MPI_SUCCESS);
    MPI_Irecv(in, 1, MPI_INT, left, 0, comm, &request);
    MPI_Ssend(out, 2, MPI_INT, right, 0, comm);
    expect(MPI_Wait(&request, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_free(&comm);
}

static void rooted(void)
{
    MPI_Bcast(in, 2, MPI_INT, 1, WORLD);
    MPI_Reduce(out, in, 3, MPI_INT, MPI_SUM, 1, WORLD);
    if (rank == 1) {
        MPI_Gather(out, 2, MPI_INT, in, 2, MPI_INT, 1, WORLD);
        MPI_Gatherv(MPI_IN_PLACE, IGNORED, in, counts, places, MPI_INT, 1, WORLD);
        MPI_Scatter(out, 2, MPI_INT, MPI_IN_PLACE, IGNORED, 1, WORLD);
        MPI_Scatterv(out, counts, places, MPI_INT, in, 2, MPI_INT, 1, WORLD);
    } else {
        MPI_Gather(out, 2, MPI_INT, NULL, IGNORED, 1, WORLD);
        MPI_Gatherv(out, rank + 1, MPI_INT, NULL, NULL, NULL, MPI_DATATYPE_NULL, 1, WORLD);
        MPI_Scatter(NULL, IGNORED, in, 2, MPI_INT, 1, WORLD);
        MPI_Scatterv(NULL, NULL, NULL, MPI_DATATYPE_NULL, in, rank + 1, MPI_INT, 1, WORLD);
    }
}

static void all(void)
{
    const int own[RANKS] = {rank + 1, rank + 1, rank + 1}, ones[RANKS] = {1, 1, 1};
    const MPI_Datatype types[RANKS] = {MPI_CHAR, MPI_SHORT, MPI_INT};
    const MPI_Datatype own_type[RANKS] = {types[rank], types[rank], types[rank]};
    MPI_Allgather(out, 2, MPI_INT, in, 2, MPI_INT, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, IGNORED, in, counts, places, MPI_INT, WORLD);
    MPI_Alltoall(MPI_IN_PLACE, IGNORED, in, 2, MPI_INT, WORLD);
    MPI_Alltoallv(out, counts, places, MPI_INT, in, own, places, MPI_INT, WORLD);
    MPI_Alltoallw(out, ones, places, types, in, ones, places, own_type, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, in, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Scan(out, in, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Exscan(out, in, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter_block(out, in, 2, MPI_INT, MPI_SUM, WORLD);
    MPI_Request requests[2];
    MPI_Iallreduce(out, in, 5, MPI_INT, MPI_SUM, WORLD, &requests[0]);
    MPI_Ibarrier(WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

/* Ranks 0 and 1 on one side, and rank 2 on the other. */
static void two_groups(void)
{
    MPI_Comm side, both;
    MPI_Comm_split(WORLD, rank == 2, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank == 2 ? 0 : 2, 0, &both);
    int root = rank == 0 ? MPI_ROOT : rank == 1 ? MPI_PROC_NULL : 0;
    MPI_Bcast(in, 2, MPI_INT, root, both);
    MPI_Gather(out, 3, MPI_INT, in, 3, MPI_INT, root, both);
    MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_INT, both);
    MPI_Comm_free(&both);
    MPI_Comm_free(&side);
}

static void neighbours(void)
{
    MPI_Comm line, star;
    MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &line);
    MPI_Neighbor_allgather(out, 2, MPI_INT, in, 2, MPI_INT, line);
    MPI_Neighbor_alltoall(out, 3, MPI_INT, in, 3, MPI_INT, line);
    const int others[] = {1, 2}, hub[] = {0}, sizes[] = {1, 2};
    MPI_Dist_graph_create_adjacent(WORLD, rank != 0, hub, sizes, rank == 0 ? 2 : 0, others, sizes, MPI_INFO_NULL, 0,
                                   &star);
    MPI_Neighbor_alltoallv(out, sizes, places, MPI_INT, in, &rank, places, MPI_INT, star);
    MPI_Comm_free(&star);
    MPI_Comm_free(&line);
}

static void one_sided(void)
{
    MPI_Win window;
    int *memory;
    MPI_Win_allocate(sizeof out, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, 2, MPI_INT, right, 0, 2, MPI_INT, window);
    MPI_Get(in[0], 3, MPI_INT, right, 8, 3, MPI_INT, window);
    MPI_Accumulate(out, 4, MPI_INT, right, 16, 4, MPI_INT, MPI_SUM, window);
    MPI_Get_accumulate(NULL, 0, MPI_INT, in[1], 5, MPI_INT, right, 24, 5, MPI_INT, MPI_NO_OP, window);
    MPI_Fetch_and_op(out, in[2], MPI_INT, right, 32, MPI_SUM, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static void files(void)
{
    MPI_File file;
    MPI_Request request;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, 16 * rank, out, 4, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(WORLD);
    MPI_File_read_at(file, 16 * rank, in, ROOM, MPI_INT, MPI_STATUS_IGNORE); /* to the end of the file */
    MPI_File_iread_at(file, 0, in, 2, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, 0, in, 3, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_all_begin(file, in, 5, MPI_INT);
    MPI_File_read_all_end(file, in, MPI_STATUS_IGNORE);
    MPI_File_read_ordered(file, in, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void control(void)
{
    MPI_Request *requests = exchange(1);
    MPI_Pcontrol(0);
    MPI_Pcontrol(0);
    MPI_Barrier(WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    exchange(2);
    MPI_Pcontrol(2);
    MPI_Barrier(WORLD);
    MPI_Pcontrol(1);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Pcontrol(1);
}

static void own_traffic(void)
{
    nestlog_view(WORLD, "none");
    nestlog_view(WORLD, "text:/dev/null");
}

#if MPI_VERSION >= 4
static void mpi_4(void)
{
    MPI_Request request;
    MPI_Allgatherv_c(out, rank + 1, MPI_INT, in, (MPI_Count[]){1, 2, 3}, (MPI_Aint[]){0, 8, 16}, MPI_INT, WORLD);
    MPI_Allreduce_init(out, in, 2, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
    for (int round = 0; round < 3; round++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    MPI_Isendrecv(out, 3, MPI_INT, right, 0, in, 3, MPI_INT, left, 0, WORLD, &request);
    MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
    MPI_Comm copy;
    MPI_Group all;
    MPI_Comm_idup_with_info(WORLD, MPI_INFO_NULL, &copy, &request);
    MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&copy);
    MPI_Comm_group(WORLD, &all);
    MPI_Comm_create_from_group(all, "all", MPI_INFO_NULL, MPI_ERRORS_RETURN, &copy);
    MPI_Comm_free(&copy);
    MPI_Group_free(&all);
}
#endif

static void play(const char *name, void (*scene)(void))
{
    nestlog_begin(nestlog_event(name));
    scene();
    nestlog_end(nestlog_event(name));
}

#define PLAY(scene) play(#scene, scene)

/* With an argument, asks for MPI_THREAD_MULTIPLE. */
int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, argc > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    left = (rank + RANKS - 1) % RANKS;
    right = (rank + 1) % RANKS;
    PLAY(blocking);
    PLAY(nobody);
    PLAY(completion);
    PLAY(many);
    PLAY(failure);
    PLAY(persistent);
    PLAY(rooted);
    PLAY(all);
    PLAY(two_groups);
    PLAY(neighbours);
    PLAY(one_sided);
    PLAY(files);
    PLAY(control);
    PLAY(own_traffic);
#if MPI_VERSION >= 4
    PLAY(mpi_4);
#endif
    return MPI_Finalize();
}

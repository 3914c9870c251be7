/* Sends in every way, on communicators whose ranks are not the world's. The data of each message is its sender's rank
 * in the world, so the receivers count the matrix by themselves, and print "from,to,messages,bytes". */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, LONGEST = 64, REMAKES = 2000 };

static int own, out[LONGEST], in[LONGEST];
static long messages[RANKS], bytes[RANKS];

static void count(const int *data, int length)
{
    messages[*data]++;
    bytes[*data] += length * (long)sizeof(int);
}

static void around(MPI_Comm comm, int *before, int *next)
{
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    *before = (rank + size - 1) % size;
    *next = (rank + 1) % size;
}

static void exchange(MPI_Comm comm, int from, int to, int length)
{
    MPI_Sendrecv(out, length, MPI_INT, to, 0, in, length, MPI_INT, from, 0, comm, MPI_STATUS_IGNORE);
    if (from != MPI_PROC_NULL)
        count(in, length);
}

static void send_in_every_way(MPI_Comm comm, int from, int to)
{
    exchange(comm, from, to, 1);
    MPI_Request requests[4];
    MPI_Irecv(in, 2, MPI_INT, from, 0, comm, &requests[0]);
    MPI_Ssend(out, 2, MPI_INT, to, 0, comm);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    count(in, 2);
    MPI_Isend(out, 3, MPI_INT, to, 0, comm, &requests[0]);
    MPI_Recv(in, 3, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    count(in, 3);
    MPI_Recv_init(in, 5, MPI_INT, from, 1, comm, &requests[0]);
    MPI_Recv_init(in + 5, 7, MPI_INT, to, 2, comm, &requests[1]);
    MPI_Send_init(out, 5, MPI_INT, to, 1, comm, &requests[2]);
    MPI_Send_init(out, 7, MPI_INT, from, 2, comm, &requests[3]);
    for (int i = 0; i < 3; i++) {
        MPI_Startall(4, requests);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        count(in, 5);
        count(in + 5, 7);
    }
    for (int i = 0; i < 4; i++)
        MPI_Request_free(&requests[i]);
}

static void put(MPI_Comm comm, int to)
{
    int *held;
    MPI_Win win;
    MPI_Win_allocate(sizeof in, sizeof(int), MPI_INFO_NULL, comm, &held, &win);
    MPI_Win_fence(0, win);
    MPI_Put(out, 11, MPI_INT, to, 0, 11, MPI_INT, win);
    MPI_Accumulate(out, 13, MPI_INT, to, 11, 13, MPI_INT, MPI_REPLACE, win);
    MPI_Win_fence(0, win);
    count(held, 11);
    count(held + 11, 13);
    MPI_Win_free(&win);
}

static void on_a_ring(MPI_Comm comm)
{
    int before, next;
    around(comm, &before, &next);
    send_in_every_way(comm, before, next);
    put(comm, next);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    for (int i = 0; i < LONGEST; i++)
        out[i] = own;
    MPI_Comm reordered, half, grid, inter;
    int before, next, rank;
    on_a_ring(MPI_COMM_WORLD);
    MPI_Comm_split(MPI_COMM_WORLD, 0, (int[]){2, 0, 3, 1}[own], &reordered);
    on_a_ring(reordered);
    MPI_Comm_split(MPI_COMM_WORLD, own % 2, -own, &half);
    around(half, &before, &next);
    send_in_every_way(half, before, next);
    MPI_Cart_create(reordered, 2, (int[]){2, 2}, (int[]){0, 0}, 1, &grid);
    MPI_Cart_shift(grid, 0, 1, &before, &next);
    exchange(grid, before, next, 17);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, own % 2 ? 2 : 3, 0, &inter);
    MPI_Comm_rank(inter, &rank);
    send_in_every_way(inter, 1 - rank, 1 - rank);
    exchange(MPI_COMM_SELF, 0, 0, 19);

    for (int i = 0; i < REMAKES; i++) { /* the handle comes back, for other ranks each time */
        MPI_Comm brief;
        MPI_Group all, some;
        MPI_Comm_group(MPI_COMM_WORLD, &all);
        if (i % 100) {
            MPI_Comm_dup(MPI_COMM_SELF, &brief);
        } else {
            MPI_Group_incl(all, RANKS, (int[]){0, 1 + i / 100 % 3, 1 + (i / 100 + 2) % 3, 1 + (i / 100 + 1) % 3},
                           &some);
            MPI_Comm_create(MPI_COMM_WORLD, some, &brief);
            MPI_Group_free(&some);
        }
        around(brief, &before, &next);
        exchange(brief, before, next, 1 + i % LONGEST);
        MPI_Comm_free(&brief);
        MPI_Group_free(&all);
    }
    for (int from = 0; from < RANKS; from++)
        if (messages[from])
            printf("%d,%d,%ld,%ld\n", from, own, messages[from], bytes[from]);
    return MPI_Finalize();
}

#include "adapters/mpi/traffic.h"

#include <stdlib.h>

static void counter(nl_traffic_amount which, const char *unit, const char *label, const char *description)
{
    nestlog_describe(nestlog_counter(nl_traffic_paths[which], unit), label, description);
}

void nl_traffic_register(void)
{
    counter(NL_MESSAGES_SENT, NULL, "Messages sent", "Point-to-point sends and one-sided updates");
    counter(NL_BYTES_SENT, "B", "Bytes sent", "What the program handed to MPI for other ranks");
    counter(NL_BYTES_RECEIVED, "B", "Bytes received", "What MPI handed to the program from other ranks");
    counter(NL_REDUCTIONS, NULL, "Reductions", "Reductions and scans, once on each rank that takes part");
}

/* --- Communicators --- */

bool nl_is_intercommunicator(MPI_Comm comm)
{
    int is_inter = 0;
    if (comm != MPI_COMM_WORLD && comm != MPI_COMM_SELF)
        nl_pmpi.Comm_test_inter(comm, &is_inter);
    return is_inter;
}

static inline int own_rank(MPI_Comm comm)
{
    int rank = 0;
    nl_pmpi.Comm_rank(comm, &rank);
    return rank;
}

/* The root of an intracommunicator plays both parts. On an intercommunicator, the rest of its group plays neither. */
static inline bool is_root(int root, MPI_Comm comm)
{
    return root == MPI_ROOT || (root == own_rank(comm) && !nl_is_intercommunicator(comm));
}

static bool is_member(int root)
{
    return root != MPI_ROOT && root != MPI_PROC_NULL;
}

/* --- Transfers that have no status --- */

nl_traffic nl_traffic_of_get(const nl_blocks *block, int target)
{
    return (nl_traffic){.received = target == MPI_PROC_NULL ? 0 : nl_bytes_at(block, 0)};
}

nl_traffic nl_traffic_of_swap(const nl_blocks *out, int dest, const nl_blocks *in, int source)
{
    nl_traffic traffic = nl_traffic_of_send(out, dest);
    traffic.received = nl_traffic_of_get(in, source).received;
    return traffic;
}

nl_traffic nl_traffic_of_fetch(const nl_blocks *operand, const nl_blocks *result, MPI_Op op, int target)
{
    return nl_traffic_of_swap(operand, op == MPI_NO_OP ? MPI_PROC_NULL : target, result, target);
}

/* --- Collectives --- */

nl_traffic nl_traffic_of_broadcast(const nl_blocks *block, int root, MPI_Comm comm)
{
    if (root == MPI_PROC_NULL)
        return nl_no_traffic();
    MPI_Count bytes = nl_bytes_at(block, 0);
    return is_root(root, comm) ? (nl_traffic){.sent = bytes} : (nl_traffic){.received = bytes};
}

nl_traffic nl_traffic_of_reduce(const nl_blocks *block, int root, MPI_Comm comm)
{
    if (root == MPI_PROC_NULL)
        return nl_no_traffic();
    MPI_Count bytes = nl_bytes_at(block, 0);
    return (nl_traffic){
        .sent = is_member(root) ? bytes : 0, .received = is_root(root, comm) ? bytes : 0, .is_reduction = true};
}

nl_traffic nl_traffic_of_exscan(const nl_blocks *block, MPI_Comm comm)
{
    nl_traffic traffic = nl_traffic_of_allreduce(block);
    if (own_rank(comm) == 0)
        traffic.received = 0;
    return traffic;
}

nl_traffic nl_traffic_of_reduce_scatter(const nl_blocks *blocks, MPI_Comm comm)
{
    int size = 0; /* of its own group, on an intercommunicator too */
    nl_pmpi.Comm_size(comm, &size);
    return (nl_traffic){
        .sent = nl_bytes_of_first(blocks, size), .received = nl_bytes_at(blocks, own_rank(comm)), .is_reduction = true};
}

/* In place, a rank's own block is described only among everyone's. */
static MPI_Count own_bytes(bool in_place, const nl_blocks *own, const nl_blocks *all, MPI_Comm comm)
{
    return in_place ? nl_bytes_at(all, own_rank(comm)) : nl_bytes_at(own, 0);
}

nl_traffic nl_traffic_of_gather(bool in_place, const nl_blocks *out, const nl_blocks *in, int root, MPI_Comm comm)
{
    return (nl_traffic){.sent = is_member(root) ? own_bytes(in_place, out, in, comm) : 0,
                        .received = is_root(root, comm) ? nl_bytes_of_first(in, nl_peer_count(comm)) : 0};
}

nl_traffic nl_traffic_of_scatter(bool in_place, const nl_blocks *out, const nl_blocks *in, int root, MPI_Comm comm)
{
    nl_traffic reverse = nl_traffic_of_gather(in_place, in, out, root, comm);
    return (nl_traffic){.sent = reverse.received, .received = reverse.sent};
}

nl_traffic nl_traffic_of_allgather(bool in_place, const nl_blocks *out, const nl_blocks *in, MPI_Comm comm)
{
    return (nl_traffic){.sent = own_bytes(in_place, out, in, comm),
                        .received = nl_bytes_of_first(in, nl_peer_count(comm))};
}

/* --- Neighbourhood collectives --- */

/* A grid has two blocks for each dimension, but nothing crosses an edge that is not periodic. */
static nl_traffic grid_traffic(const nl_blocks *out, const nl_blocks *in, MPI_Comm comm)
{
    nl_traffic traffic = {0};
    int dimensions = 0;
    nl_pmpi.Cartdim_get(comm, &dimensions);
    for (int dimension = 0; dimension < dimensions; dimension++) {
        int neighbors[2] = {MPI_PROC_NULL, MPI_PROC_NULL};
        nl_pmpi.Cart_shift(comm, dimension, 1, &neighbors[0], &neighbors[1]);
        for (int side = 0; side < 2; side++) {
            if (neighbors[side] == MPI_PROC_NULL)
                continue;
            traffic.sent += nl_bytes_at(out, 2 * dimension + side);
            traffic.received += nl_bytes_at(in, 2 * dimension + side);
        }
    }
    return traffic;
}

static MPI_Count bytes_of_real(const nl_blocks *blocks, const int *neighbors, int count)
{
    MPI_Count sum = 0;
    for (int i = 0; i < count; i++)
        sum += neighbors[i] == MPI_PROC_NULL ? 0 : nl_bytes_at(blocks, i);
    return sum;
}

/* MPICH allows MPI_PROC_NULL among the neighbours. Without the memory to list them, nothing is counted. */
static nl_traffic distributed_graph_traffic(const nl_blocks *out, const nl_blocks *in, MPI_Comm comm)
{
    enum { FEW = 128 };
    int sources = 0, dests = 0, is_weighted, few[2 * FEW];
    nl_pmpi.Dist_graph_neighbors_count(comm, &sources, &dests, &is_weighted);
    int count = sources + dests, *neighbors = count <= FEW ? few : malloc(2 * (size_t)count * sizeof *neighbors);
    if (!neighbors)
        return nl_no_traffic();
    int *weights = neighbors + count;
    nl_pmpi.Dist_graph_neighbors(comm, sources, neighbors, weights, dests, neighbors + sources, weights + sources);
    nl_traffic traffic = {.sent = bytes_of_real(out, neighbors + sources, dests),
                          .received = bytes_of_real(in, neighbors, sources)};
    if (neighbors != few)
        free(neighbors);
    return traffic;
}

nl_traffic nl_traffic_of_neighbor_alltoall(const nl_blocks *out, const nl_blocks *in, MPI_Comm comm)
{
    int topology = MPI_UNDEFINED, neighbors = 0;
    nl_pmpi.Topo_test(comm, &topology);
    if (topology == MPI_CART)
        return grid_traffic(out, in, comm);
    if (topology == MPI_DIST_GRAPH)
        return distributed_graph_traffic(out, in, comm);
    if (topology == MPI_GRAPH)
        nl_pmpi.Graph_neighbors_count(comm, own_rank(comm), &neighbors);
    return (nl_traffic){.sent = nl_bytes_of_first(out, neighbors), .received = nl_bytes_of_first(in, neighbors)};
}

nl_traffic nl_traffic_of_neighbor_allgather(const nl_blocks *out, const nl_blocks *in, MPI_Comm comm)
{
    nl_traffic traffic = nl_traffic_of_neighbor_alltoall(out, in, comm);
    if (traffic.sent)
        traffic.sent = nl_bytes_at(out, 0);
    return traffic;
}

#include "network.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "tests/bench/timing.h"

/* All that one rank has sent to a lower one. */
typedef struct {
    nl_string bytes;
    size_t taken;
    int receiver;
    chain before;
} parcel;

static parcel *parcels;
static int present;
static chain so_far;
static double counted_to_ns;

void network_start(int ranks)
{
    if (!(parcels = calloc((size_t)ranks, sizeof *parcels)))
        abort();
}

void network_become(int rank)
{
    present = rank;
    so_far = (chain){0};
    counted_to_ns = cpu_ns();
}

chain network_chain(void)
{
    double now = cpu_ns();
    so_far.cpu_ns += now - counted_to_ns;
    counted_to_ns = now;
    return so_far;
}

static void wait_for(chain other)
{
    chain own = network_chain();
    so_far = (chain){NL_MAX(own.rounds, other.rounds) + 1, NL_MAX(own.messages, other.messages),
                     NL_MAX(own.bytes, other.bytes), NL_MAX(own.cpu_ns, other.cpu_ns)};
}

static void count_message(int bytes)
{
    so_far.messages++;
    so_far.bytes += (uint64_t)bytes;
}

/* All that goes to a higher rank is the answer that its profile is wanted. That rank has already run, and assumed it.
 */
int PMPI_Send(const void *bytes, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm)
{
    (void)type, (void)tag, (void)comm;
    if (peer > present) {
        count_message(count);
        return count == sizeof(bool) && *(const bool *)bytes ? MPI_SUCCESS : MPI_ERR_OTHER;
    }
    parcel *own = &parcels[present];
    if (!own->bytes.count)
        *own = (parcel){.receiver = peer, .before = network_chain()};
    nl_string_add_bytes(&own->bytes, bytes, (size_t)count);
    if (own->bytes.failed || own->receiver != peer)
        abort();
    return MPI_SUCCESS;
}

int PMPI_Recv(void *bytes, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Status *status)
{
    (void)type, (void)tag, (void)comm, (void)status;
    if (peer < present) {
        *(bool *)bytes = true;
        return MPI_SUCCESS;
    }
    parcel *theirs = &parcels[peer];
    if (theirs->receiver != present || theirs->taken + (size_t)count > theirs->bytes.count)
        abort(); /* a real rank would wait for ever */
    if (!theirs->taken)
        wait_for(theirs->before);
    memcpy(bytes, theirs->bytes.items + theirs->taken, (size_t)count);
    count_message(count);
    theirs->taken += (size_t)count;
    if (theirs->taken == theirs->bytes.count &&
        present != 0) /* the first rank must not reuse it: we measure its memory */
        free(theirs->bytes.items);
    return MPI_SUCCESS;
}

/* The ranks agree that none has failed. One that has ends the simulation. */
int PMPI_Allreduce(const void *own, void *all, int count, MPI_Datatype type, MPI_Op operation, MPI_Comm comm)
{
    (void)count, (void)type, (void)operation, (void)comm;
    if (*(const int *)own == present)
        abort();
    *(int *)all = *(const int *)own;
    return MPI_SUCCESS;
}

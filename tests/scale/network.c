#include "network.h"

#include <stdio.h>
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
static int send_bytes(nl_comm_handle comm, void *bytes, int count, int peer)
{
    (void)comm;
    if (peer > present) {
        count_message(count);
        return count == sizeof(bool) && *(const bool *)bytes ? 0 : 1;
    }
    parcel *own = &parcels[present];
    if (!own->bytes.count)
        *own = (parcel){.receiver = peer, .before = network_chain()};
    nl_string_add_bytes(&own->bytes, bytes, (size_t)count);
    if (own->bytes.failed || own->receiver != peer)
        abort();
    return 0;
}

static int receive_bytes(nl_comm_handle comm, void *bytes, int count, int peer)
{
    (void)comm;
    if (peer < present) {
        *(bool *)bytes = true;
        return 0;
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
    return 0;
}

/* The ranks agree that none has failed. One that has ends the simulation. */
static int minimum(nl_comm_handle comm, int own, int *least)
{
    (void)comm;
    if (own == present)
        abort();
    *least = own;
    return 0;
}

static void explain(int code, char *text, size_t size)
{
    snprintf(text, size, "a profile was not wanted (%d)", code);
}

const nl_mpi_ops simulated_network = {
    .explain = explain, .minimum = minimum, .send = send_bytes, .receive = receive_bytes};

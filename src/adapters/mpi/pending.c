#include "adapters/mpi/pending.h"

#include <pthread.h>

enum { WORDS = NL_MAX_PENDING / 64, LEFT_OUT = NL_MAX_PENDING + 1 };

nl_recorded_pending *nl_pending_list;
bool nl_threads_share_mpi;
static _Atomic uint64_t taken[WORDS];

/* A child's list would be its parent's file. */
static void stop_listing(void)
{
    nl_pending_list = NULL;
}

void nl_pending_start(void)
{
    if (!(nl_pending_list = nestlog_private_pending()))
        return;
    nl_pending_list->has_threads = nl_threads_share_mpi;
    pthread_atfork(NULL, NULL, stop_listing);
}

nl_pending nl_sending(MPI_Comm comm, int dest, int tag)
{
    if (dest == MPI_PROC_NULL)
        return (nl_pending){0};
    return (nl_pending){.kind = NL_PENDING_SEND, .peer = nl_peer(comm, dest), .tag = tag, .members = nl_members(comm)};
}

nl_pending nl_receiving(MPI_Comm comm, int source, int tag)
{
    if (source == MPI_PROC_NULL)
        return (nl_pending){0};
    return (nl_pending){.kind = NL_PENDING_RECEIVE,
                        .peer = source == MPI_ANY_SOURCE ? NL_ANY : nl_peer(comm, source),
                        .tag = tag == MPI_ANY_TAG ? NL_ANY : tag,
                        .members = nl_members(comm)};
}

/* A locked instruction costs a third of a clock reading, so it is used only where threads need it. */
static inline bool change(_Atomic uint64_t *word, uint64_t *expected, uint64_t wanted)
{
    if (nl_threads_share_mpi)
        return atomic_compare_exchange_weak(word, expected, wanted);
    nl_atomic_store(word, wanted);
    return true;
}

nl_ticket nl_pending_add(nl_pending operation, bool is_awaited)
{
    if (!operation.kind)
        return 0;
    for (uint32_t word = 0; word < WORDS; word++) {
        for (uint64_t bits = nl_atomic_load(&taken[word]); ~bits;) {
            uint32_t bit = (uint32_t)__builtin_ctzll(~bits);
            if (!change(&taken[word], &bits, bits | UINT64_C(1) << bit))
                continue;
            operation.is_awaited = is_awaited;
            nl_pending_list->slots[64 * word + bit] = operation;
            return 64 * word + bit + 1;
        }
    }
    nl_pending_list->left_out++;
    return LEFT_OUT;
}

void nl_pending_await(nl_ticket ticket, bool is_awaited)
{
    if (ticket && ticket != LEFT_OUT)
        __atomic_store_n(&nl_pending_list->slots[ticket - 1].is_awaited, is_awaited, __ATOMIC_RELAXED);
}

void nl_pending_remove(nl_ticket ticket)
{
    if (!ticket || !nl_pending_list)
        return;
    if (ticket == LEFT_OUT) {
        nl_pending_list->left_out--;
        return;
    }
    uint32_t slot = ticket - 1;
    nl_pending_list->slots[slot].kind = 0;
    for (uint64_t bits = nl_atomic_load(&taken[slot / 64]);
         !change(&taken[slot / 64], &bits, bits & ~(UINT64_C(1) << slot % 64));)
        continue;
}

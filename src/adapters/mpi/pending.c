#include "adapters/mpi/pending.h"

#include <pthread.h>

enum { WORDS = NL_MAX_PENDING / 64, LEFT_OUT = NL_MAX_PENDING + 1, MOST_GROUPS = 32 };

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

/* A locked instruction costs a third of a clock reading, so it is used only where threads need it. */
static inline bool change(_Atomic uint64_t *word, uint64_t *expected, uint64_t wanted)
{
    if (nl_threads_share_mpi)
        return atomic_compare_exchange_weak(word, expected, wanted);
    nl_atomic_store(word, wanted);
    return true;
}

static inline nl_ticket take_slot(void)
{
    for (uint32_t word = 0; word < WORDS; word++) {
        for (uint64_t bits = nl_atomic_load(&taken[word]); ~bits;) {
            uint32_t bit = (uint32_t)__builtin_ctzll(~bits);
            if (change(&taken[word], &bits, bits | UINT64_C(1) << bit))
                return 64 * word + bit + 1;
        }
    }
    nl_pending_list->left_out++;
    return LEFT_OUT;
}

/* Counts the collectives that this rank has entered, to tell a rank that has already left one from a rank that has not
 * come yet. The count is by set of members, since handles differ between ranks. NULL if there is no room. */
static _Atomic uint32_t *collectives_of(nl_range members)
{
    static struct {
        _Atomic uint64_t key;
        _Atomic uint32_t count;
    } groups[MOST_GROUPS];
    uint64_t key = ((uint64_t)members.first * NL_MAX_RANKS + (uint64_t)members.count) << 16 | (uint64_t)members.stride;
    for (int i = 0; members.stride && members.stride <= UINT16_MAX && i < MOST_GROUPS; i++) {
        uint64_t held = nl_atomic_load(&groups[i].key);
        if (held == key || (!held && (atomic_compare_exchange_strong(&groups[i].key, &held, key) || held == key)))
            return &groups[i].count;
    }
    return NULL;
}

static uint32_t serial_of(const _Atomic uint32_t *collectives)
{
    return collectives ? nl_atomic_load(collectives) + 1 : 0;
}

static inline void describe(nl_pending *into, nl_pending_kind kind, nl_envelope envelope)
{
    into->peer = envelope.peer == MPI_ANY_SOURCE ? NL_ANY : nl_peer(envelope.comm, envelope.peer);
    into->tag = envelope.tag == MPI_ANY_TAG ? NL_ANY : envelope.tag;
    nl_range members = into->members = nl_members(envelope.comm);
    _Atomic uint32_t *collectives = collectives_of(members);
    if (collectives && kind == NL_PENDING_COLLECTIVE)
        nl_increase(collectives, 1);
    into->serial = serial_of(collectives);
    into->kind = kind;
}

nl_ticket nl_pending_put(nl_pending_kind kind, nl_envelope envelope, bool is_awaited)
{
    nl_ticket ticket = take_slot();
    nl_pending unlisted, *slot = ticket == LEFT_OUT ? &unlisted : &nl_pending_list->slots[ticket - 1];
    slot->is_awaited = is_awaited;
    describe(slot, kind, envelope);
    return ticket;
}

nl_pending nl_pending_describe(nl_operation operation)
{
    nl_pending described = {0};
    if (nl_pending_list && operation.kind)
        describe(&described, operation.kind, operation.envelope);
    described.serial = 0; /* it will be out of date */
    return described;
}

nl_ticket nl_pending_add_described(const nl_pending *described)
{
    nl_ticket ticket = described->kind ? take_slot() : 0;
    if (ticket && ticket != LEFT_OUT)
        nl_pending_list->slots[ticket - 1] = *described;
    return ticket;
}

void nl_pending_lose_track(void)
{
    if (nl_pending_list)
        nl_atomic_store(&nl_pending_list->has_lost_track, true);
}

void nl_pending_await(nl_ticket ticket, bool is_awaited)
{
    if (!ticket || ticket == LEFT_OUT)
        return;
    nl_pending *slot = &nl_pending_list->slots[ticket - 1];
    __atomic_store_n(&slot->is_awaited, is_awaited, __ATOMIC_RELAXED);
    if (is_awaited && slot->kind != NL_PENDING_COLLECTIVE) /* the rank may have passed some since the request began */
        slot->serial = serial_of(collectives_of(slot->members));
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

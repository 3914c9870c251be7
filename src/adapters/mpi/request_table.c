#include "adapters/mpi/request_table.h"

#include <pthread.h>
#include <stdlib.h>

enum { FIRST_SLOTS = 256 };

static nl_request *_Atomic first_slots[FIRST_SLOTS];
static nl_request_index first_index = {.mask = FIRST_SLOTS - 1, .slots = first_slots};
nl_request_index *_Atomic nl_request_table = &first_index;

static void place(nl_request_index *index, nl_request *entry)
{
    size_t slot = nl_handle_hash((uintptr_t)entry->handle);
    while (index->slots[slot & index->mask])
        slot++;
    index->slots[slot & index->mask] = entry;
}

static bool make_room(size_t entries)
{
    nl_request_index *old = nl_request_table;
    size_t size = 2 * (old->mask + 1);
    if (4 * entries <= size)
        return true;
    nl_request_index *larger = calloc(1, sizeof *larger + size * sizeof *larger->slots);
    if (!larger)
        return false;
    *larger = (nl_request_index){.mask = size - 1, .slots = (void *)(larger + 1), .outgrown = old};
    for (size_t slot = 0; slot <= old->mask; slot++)
        if (old->slots[slot])
            place(larger, old->slots[slot]);
    nl_request_table = larger;
    return true;
}

nl_request *nl_request_add(MPI_Request handle)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static size_t count;
    pthread_mutex_lock(&lock);
    nl_request *entry = make_room(count + 1) ? malloc(sizeof *entry) : NULL;
    if (entry) {
        *entry = (nl_request){.handle = handle};
        place(nl_request_table, entry);
        count++;
    }
    pthread_mutex_unlock(&lock);
    return entry;
}

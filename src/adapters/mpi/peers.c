/* Translating one rank takes MPI as long as the group is large, so each is translated when it is first sent to. */
#include "adapters/mpi/peers.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_MEMBERS_LISTED = 1024 };

int nl_world_count;
_Atomic uint64_t nl_peers_lifetime = 1;
_Thread_local nl_recent_peers nl_recent[NL_RECENT];
static int comm_key = MPI_KEYVAL_INVALID, win_key = MPI_KEYVAL_INVALID;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int forget(void *table)
{
    nl_peers_lifetime++;
    free(table);
    return MPI_SUCCESS;
}

static int forget_comm(MPI_Comm comm, int key, void *table, void *extra)
{
    (void)comm, (void)key, (void)extra;
    return forget(table);
}

static int forget_win(MPI_Win win, int key, void *table, void *extra)
{
    (void)win, (void)key, (void)extra;
    return forget(table);
}

static int never_copy_win(MPI_Win win, int key, void *extra, void *value, void *copy, int *is_copied)
{
    (void)win;
    return nl_never_copy(MPI_COMM_NULL, key, extra, value, copy, is_copied);
}

void nl_peers_start(void)
{
    nl_pmpi.Comm_size(MPI_COMM_WORLD, &nl_world_count);
    nl_pmpi.Comm_create_keyval(nl_never_copy, forget_comm, &comm_key, NULL);
    nl_pmpi.Win_create_keyval(never_copy_win, forget_win, &win_key, NULL);
}

/* One of the two is null. */
typedef struct {
    MPI_Comm comm;
    MPI_Win win;
} owner;

static bool is_inter(owner of)
{
    int flag = 0;
    return of.comm != MPI_COMM_NULL && nl_pmpi.Comm_test_inter(of.comm, &flag) == MPI_SUCCESS && flag;
}

/* The caller frees it. */
static MPI_Group group_of(owner of)
{
    MPI_Group group = MPI_GROUP_EMPTY;
    if (of.comm == MPI_COMM_NULL)
        nl_pmpi.Win_get_group(of.win, &group);
    else
        (is_inter(of) ? nl_pmpi.Comm_remote_group : nl_pmpi.Comm_group)(of.comm, &group);
    return group;
}

static void free_group(MPI_Group group)
{
    if (group != MPI_GROUP_EMPTY)
        nl_pmpi.Group_free(&group);
}

static nl_peers *attach_table(owner of)
{
    int size = 0;
    MPI_Group group = group_of(of);
    nl_pmpi.Group_size(group, &size);
    free_group(group);
    nl_peers *table = calloc(1, sizeof *table + (size_t)size * sizeof *table->stored);
    if (!table)
        return NULL;
    table->size = size;
    if (of.comm == MPI_COMM_NULL)
        nl_pmpi.Win_set_attr(of.win, win_key, table);
    else
        nl_pmpi.Comm_set_attr(of.comm, comm_key, table);
    return table;
}

/* False if MPI does not know the owner. */
static bool find_table(owner of, nl_peers **table)
{
    int is_set = 0;
    int code = of.comm == MPI_COMM_NULL ? nl_pmpi.Win_get_attr(of.win, win_key, table, &is_set)
                                        : nl_pmpi.Comm_get_attr(of.comm, comm_key, table, &is_set);
    if (!is_set)
        *table = NULL;
    return code == MPI_SUCCESS;
}

/* NULL without memory, and for a handle that is not valid now, but may be later. */
static nl_peers *table_of(uintptr_t handle, owner of)
{
    nl_peers *table = nl_recall(handle);
    if (table)
        return table;
    uint64_t lifetime = nl_peers_lifetime;
    if (!find_table(of, &table))
        return NULL;
    if (!table) {
        pthread_mutex_lock(&lock);
        find_table(of, &table);
        table = table ? table : attach_table(of);
        pthread_mutex_unlock(&lock);
    }
    nl_recent[nl_handle_hash(handle) % NL_RECENT] =
        (nl_recent_peers){.handle = handle, .lifetime = lifetime, .table = table};
    return table;
}

static int32_t translate(nl_peers *table, owner of, int rank)
{
    int there = MPI_UNDEFINED;
    MPI_Group group = group_of(of), world = group_of((owner){.comm = MPI_COMM_WORLD});
    nl_pmpi.Group_translate_ranks(group, 1, &rank, world, &there);
    free_group(group);
    free_group(world);
    int32_t stored = (there == MPI_UNDEFINED ? NL_NOT_KNOWN : there) + NL_STORED_ABOVE;
    table->stored[rank] = stored;
    return stored;
}

static int32_t rank_in_world(nl_peers *table, owner of, int rank)
{
    if (!table || rank < 0 || rank >= table->size)
        return NL_NOT_KNOWN;
    int32_t stored = atomic_load_explicit(&table->stored[rank], memory_order_relaxed);
    return (stored ? stored : translate(table, of, rank)) - NL_STORED_ABOVE;
}

int32_t nl_look_up_peer(MPI_Comm comm, int rank)
{
    owner of = {.comm = comm};
    return comm && comm != MPI_COMM_NULL ? rank_in_world(table_of((uintptr_t)comm, of), of, rank) : NL_NOT_KNOWN;
}

int nl_look_up_peer_count(MPI_Comm comm)
{
    const nl_peers *table = comm && comm != MPI_COMM_NULL ? table_of((uintptr_t)comm, (owner){.comm = comm}) : NULL;
    return table ? table->size : 0;
}

int32_t nl_target(MPI_Win win, int rank)
{
    owner of = {.comm = MPI_COMM_NULL, .win = win};
    return win && win != MPI_WIN_NULL ? rank_in_world(table_of((uintptr_t)win, of), of, rank) : NL_NOT_KNOWN;
}

/* In any order, the members are a range if they all lie on the steps from the lowest to the highest. */
static nl_range find_members(nl_peers *table, owner of)
{
    nl_range unknown = {.count = table->size};
    if (table->size > MOST_MEMBERS_LISTED || !table->size || is_inter(of))
        return unknown;
    int32_t lowest = INT32_MAX, highest = 0;
    for (int rank = 0; rank < table->size; rank++) {
        lowest = NL_MIN(lowest, rank_in_world(table, of, rank));
        highest = NL_MAX(highest, rank_in_world(table, of, rank));
    }
    int32_t stride = table->size > 1 ? (highest - lowest) / (table->size - 1) : 1;
    bool is_range = lowest >= 0 && highest == lowest + stride * (table->size - 1);
    for (int rank = 0; is_range && rank < table->size; rank++)
        is_range = (rank_in_world(table, of, rank) - lowest) % stride == 0;
    return is_range ? (nl_range){.first = lowest, .count = table->size, .stride = stride} : unknown;
}

nl_range nl_look_up_members(MPI_Comm comm)
{
    nl_range world = {.first = 0, .count = nl_world_count, .stride = 1};
    owner of = {.comm = comm};
    nl_peers *table = comm && comm != MPI_COMM_NULL ? table_of((uintptr_t)comm, of) : NULL;
    if (!table)
        return (nl_range){0};
    if (!table->knows_members) {
        pthread_mutex_lock(&lock);
        bool is_as_world = table->size == nl_world_count && table->size > MOST_MEMBERS_LISTED && !is_inter(of);
        if (!table->knows_members)
            table->members = is_as_world ? world : find_members(table, of);
        table->knows_members = true;
        pthread_mutex_unlock(&lock);
    }
    return table->members;
}

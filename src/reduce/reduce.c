#include "reduce/reduce.h"

#include <assert.h>

#include "transform/merge.h"
#include "transform/pack.h"
#include "transform/schedule.h"

enum { LARGEST_MESSAGE = 1 << 30 };

typedef struct {
    const nl_comm *comm;
    int peer;
    nl_error *error;
} channel;

static bool move_bytes(channel link, nl_turn turn, void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += LARGEST_MESSAGE) {
        int count = (int)NL_MIN(size - done, LARGEST_MESSAGE);
        char *piece = (char *)bytes + done;
        const nl_mpi_ops *ops = link.comm->ops;
        int code = (turn == NL_SENDS ? ops->send : ops->receive)(link.comm->handle, piece, count, link.peer);
        if (!nl_mpi_check(ops, code, link.error))
            return false;
    }
    return true;
}

static bool move_parts(channel link, nl_turn turn, const nl_profile *profile)
{
    nl_pack_part parts[NL_PACK_PARTS];
    nl_pack_parts(profile, parts);
    for (int i = 0; i < NL_PACK_PARTS; i++)
        if (!move_bytes(link, turn, parts[i].bytes, parts[i].size))
            return false;
    return true;
}

/* The header and the answer are exchanged whatever has gone wrong; the parts, only if both sides can go on. */
static void send_profile(channel link, const nl_profile *profile)
{
    nl_pack_header header = {0};
    if (profile)
        nl_pack_describe(profile, &header);
    bool is_wanted = false;
    move_bytes(link, NL_SENDS, &header, sizeof header);
    move_bytes(link, NL_RECEIVES, &is_wanted, sizeof is_wanted);
    if (is_wanted)
        move_parts(link, NL_SENDS, profile);
}

/* Takes over `own`. */
static nl_profile *receive_and_merge(channel link, nl_profile *own)
{
    nl_pack_header header = {0};
    move_bytes(link, NL_RECEIVES, &header, sizeof header);
    nl_profile *theirs = own && header.layout ? nl_pack_make_room(&header, link.error) : NULL;
    bool is_wanted = theirs;
    move_bytes(link, NL_SENDS, &is_wanted, sizeof is_wanted);
    if (!theirs || !move_parts(link, NL_RECEIVES, theirs)) {
        nestlog_profile_free(theirs);
        nestlog_profile_free(own);
        return NULL;
    }
    if (!(own = nl_merge(own, theirs)))
        nl_fail_memory(link.error);
    return own;
}

nl_profile *nl_reduce(const nl_comm *comm, nl_profile *own, nl_error *error)
{
    for (int64_t distance = 1; distance < comm->size; distance *= 2) {
        nl_turn turn = nl_schedule_turn(comm->rank, comm->size, distance);
        if (turn == NL_RECEIVES) {
            own = receive_and_merge((channel){.comm = comm, .peer = (int)(comm->rank + distance), .error = error}, own);
        } else if (turn == NL_SENDS) {
            send_profile((channel){.comm = comm, .peer = (int)(comm->rank - distance), .error = error}, own);
            nestlog_profile_free(own);
            own = NULL;
        }
    }
    assert(comm->rank == 0 || !own);
    if (nl_comm_agree(comm, error))
        return own;
    nestlog_profile_free(own);
    return NULL;
}

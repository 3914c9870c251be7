/* Down the reduction's tree, each rank asks the one above it for the time a few times, and takes the quickest answer to
 * have been given half way. So the error of one level is at most half of a round trip. */
#include "reduce/align_clocks.h"

#include "profile/ranks.h"
#include "transform/schedule.h"

enum { MOST_QUESTIONS = 8 };

typedef struct {
    uint64_t now_ns, instant_ns, host;
} answer;

typedef struct {
    const nl_comm *comm;
    uint64_t (*now_ns)(void);
    uint64_t host;
    nl_error *error;
} aligner;

static bool send_to(const aligner *work, int peer, void *bytes, int size)
{
    const nl_mpi_ops *ops = work->comm->ops;
    return nl_mpi_check(ops, ops->send(work->comm->handle, bytes, size, peer), work->error);
}

static bool receive_from(const aligner *work, int peer, void *bytes, int size)
{
    const nl_mpi_ops *ops = work->comm->ops;
    return nl_mpi_check(ops, ops->receive(work->comm->handle, bytes, size, peer), work->error);
}

static void answer_all(const aligner *work, int peer, uint64_t instant_ns)
{
    for (bool is_question; receive_from(work, peer, &is_question, sizeof is_question) && is_question;) {
        answer own = {.now_ns = work->now_ns(), .instant_ns = instant_ns, .host = work->host};
        send_to(work, peer, &own, sizeof own);
    }
}

/* One answer is enough from a rank that reads the same clock, which matters where ranks share a core. */
static uint64_t ask(const aligner *work, int peer)
{
    uint64_t instant_ns = work->now_ns(), quickest_ns = UINT64_MAX;
    for (int i = 0; i < MOST_QUESTIONS && quickest_ns; i++) {
        answer theirs;
        uint64_t asked_ns = work->now_ns();
        if (!send_to(work, peer, &(bool){true}, sizeof(bool)) || !receive_from(work, peer, &theirs, sizeof theirs))
            break;
        uint64_t trip_ns = work->now_ns() - asked_ns;
        if (theirs.host == work->host && theirs.now_ns - asked_ns <= trip_ns) {
            instant_ns = theirs.instant_ns;
            quickest_ns = 0;
        } else if (trip_ns < quickest_ns) {
            instant_ns = asked_ns + trip_ns / 2 - (theirs.now_ns - theirs.instant_ns);
            quickest_ns = trip_ns;
        }
    }
    send_to(work, peer, &(bool){false}, sizeof(bool));
    return instant_ns;
}

uint64_t nl_align_clocks(const nl_comm *comm, uint64_t (*now_ns)(void), uint64_t host, nl_error *error)
{
    aligner work = {.comm = comm, .now_ns = now_ns, .host = host, .error = error};
    uint64_t instant_ns = now_ns();
    for (int64_t distance = NL_MAX_RANKS; distance; distance /= 2) {
        nl_turn turn = nl_schedule_turn(comm->rank, comm->size, distance);
        if (turn == NL_RECEIVES)
            answer_all(&work, (int)(comm->rank + distance), instant_ns);
        else if (turn == NL_SENDS)
            instant_ns = ask(&work, (int)(comm->rank - distance));
    }
    return instant_ns;
}

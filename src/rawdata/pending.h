/* The MPI operations that have begun and not ended, from which a hang is explained. */
#pragma once

#include "profile/ranks.h"
#include "rawdata/block.h"

/* The numbers of these are part of the XML format. */
typedef enum { NL_PENDING_OTHER = 1, NL_PENDING_SEND, NL_PENDING_RECEIVE, NL_PENDING_COLLECTIVE } nl_pending_kind;

enum { NL_ANY = -1, NL_NOT_KNOWN = -2 };

/* A call or a request that has begun and not ended. Ranks are those of MPI_COMM_WORLD. */
typedef struct nl_pending {
    uint32_t kind, is_awaited;
    int32_t peer;     /* or NL_ANY, or NL_NOT_KNOWN */
    int32_t tag;      /* or NL_ANY; of a collective, a number that tells which */
    nl_range members; /* of its communicator. The stride is 0 if only their count is known */
    uint32_t serial;  /* 1 more than the collectives that the rank had entered with these members; 0 if not known */
} nl_pending;

enum { NL_MAX_PENDING = 128 };

/* What the process has under way in MPI. It has a block to itself, and only with a spool or the watchdog.
 */
typedef struct {
    _Atomic uint32_t left_out;       /* for want of room */
    _Atomic uint32_t has_lost_track; /* of a send that may still be on its way */
    uint32_t has_threads;
    nl_pending slots[NL_MAX_PENDING]; /* the kind of a free one is 0 */
} nl_recorded_pending;

#define NL_PENDING_BLOCK                                              \
    {                                                                 \
        .entry_bytes = sizeof(nl_recorded_pending), .most_entries = 1 \
    }

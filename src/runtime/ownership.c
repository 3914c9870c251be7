#include "runtime/ownership.h"

#include <assert.h>

static void take_over(nl_ownership *ownership, nl_ownership_state owner)
{
    ownership->state = owner;
    ownership->owner_depth = ownership->open_inits;
}

static void join(nl_ownership *ownership)
{
    if (!nl_has_owner(*ownership))
        ownership->state = NL_UNOWNED;
}

static bool finalize(nl_ownership *ownership)
{
    bool ends_owner = nl_has_owner(*ownership) && ownership->open_inits == ownership->owner_depth;
    if (ends_owner)
        ownership->state = NL_REPORTING;
    if (ownership->open_inits == 0)
        return ends_owner || ownership->state == NL_ENDED_WITH_MPI;
    ownership->open_inits--;
    return true;
}

bool nl_ownership_apply(nl_ownership *ownership, nl_ownership_event event)
{
    assert(!nl_has_owner(*ownership) || ownership->owner_depth <= ownership->open_inits);
    switch (event) {
    case NL_PROGRAM_TAKES_OVER:
        ownership->open_inits++;
        take_over(ownership, NL_OWNED_BY_PROGRAM);
        break;
    case NL_PROGRAM_JOINS:
        ownership->open_inits++;
        join(ownership);
        break;
    case NL_MPI_ADAPTER_TAKES_OVER:
        take_over(ownership, NL_OWNED_BY_MPI_ADAPTER);
        break;
    case NL_ADAPTER_JOINS:
        join(ownership);
        break;
    case NL_ADAPTER_TAKES_OVER:
        take_over(ownership, NL_OWNED_BY_ADAPTER);
        break;
    case NL_VIEW:
        if (ownership->state == NL_NOT_STARTED)
            ownership->state = NL_ONLY_VIEWED;
        break;
    case NL_FINALIZE:
        return finalize(ownership);
    case NL_FINALIZE_ALL:
        if (nl_has_owner(*ownership))
            *ownership = (nl_ownership){.state = NL_REPORTING};
        break;
    case NL_REPORT_IS_WRITTEN:
        ownership->state = NL_REPORTED;
        break;
    case NL_MPI_ENDS:
        if (ownership->state == NL_REPORTED)
            *ownership = (nl_ownership){.state = NL_ENDED_WITH_MPI};
        break;
    case NL_PROCESS_ENDS:
        *ownership = (nl_ownership){.state = NL_ENDED_WITH_MPI};
        break;
    }
    return true;
}

#include "adapters/mpi/call.h"

_Thread_local nestlog_id nl_open_call;
_Thread_local nl_moved nl_call_moved;

nestlog_id nl_call_register(nl_call_event *event)
{
    nestlog_id id = nestlog_register(NESTLOG_EVENT, event->name, SIZE_MAX, "mpi");
    event->id = id;
    return id ? id : NL_CALL_WITHOUT_EVENT;
}

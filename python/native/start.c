#include "start.h"

#include <nestlog/adapter.h>

#include "world.h"

bool nl_has_started;

void nl_start_alone(void)
{
    nl_has_started = true;
    if (nl_world() && !nl_has_mpi_adapter())
        nestlog_init(NL_NO_COMM);
    else
        nestlog_init_without_mpi();
}

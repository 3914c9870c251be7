#include "runtime/identity.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/launch.h"
#include "record/capture.h"
#include "reduce/program_mpi.h"

/* What MPI said while it ran. If we have not got to ask, the launcher's variables tell. */
static int world_rank = -1, world_size = -1;

static bool knows_world(void)
{
    const nl_network *network = world_rank < 0 ? nl_network_if_running() : NULL;
    if (network)
        network->locate(network->world(), &world_rank, &world_size);
    return world_rank >= 0;
}

int nl_world_rank(void)
{
    return knows_world() ? world_rank : nl_launched_rank();
}

int nl_world_size(void)
{
    return knows_world() ? world_size : nl_launched_size();
}

static void record_program(void)
{
    char line[1024] = "";
    FILE *file = fopen("/proc/self/cmdline", "re");
    size_t length = file ? fread(line, 1, sizeof line - 1, file) : 0;
    if (file)
        fclose(file);
    for (size_t i = 0; i + 1 < length; i++)
        if (!line[i])
            line[i] = ' ';
    nl_capture_fact(NL_FACT_PROGRAM, program_invocation_short_name, line);
}

void nl_identity_record(void)
{
    record_program();
    char host[256] = "";
    if (gethostname(host, sizeof host - 1) == 0)
        nl_capture_fact(NL_FACT_HOST, host, "");
    if (nl_network_if_running())
        nl_capture_fact(NL_FACT_MPI, nl_mpi_version(), "");
}

#include "runtime/identity.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "record/capture.h"
#include "reduce/team.h"

/* `known` is what MPI said while it ran. If we have not got to ask, the launcher's variables tell. */
static int ask(int (*query)(MPI_Comm, int *), int *known, const char *const variables[3], int otherwise)
{
    if (*known < 0 && nl_mpi_is_running())
        query(MPI_COMM_WORLD, known);
    for (int i = 0; i < 3 && *known < 0; i++) {
        const char *text = getenv(variables[i]);
        nl_u128 value;
        if (text && nl_text_scan_integer(&text, &value) && value < NL_MAX_RANKS)
            return (int)value;
    }
    return *known < 0 ? otherwise : *known;
}

int nl_world_rank(void)
{
    static int known = -1;
    return ask(PMPI_Comm_rank, &known, (const char *[]){"OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"}, 0);
}

int nl_world_size(void)
{
    static int known = -1;
    return ask(PMPI_Comm_size, &known, (const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}, 1);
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

static void record_mpi(void)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length;
    PMPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0'; /* the rest tells how it was built */
    for (char *tab; (tab = strchr(version, '\t'));)
        *tab = ' ';
    nl_capture_fact(NL_FACT_MPI, version, "");
}

void nl_identity_record(void)
{
    record_program();
    char host[256] = "";
    if (gethostname(host, sizeof host - 1) == 0)
        nl_capture_fact(NL_FACT_HOST, host, "");
    if (nl_mpi_is_running())
        record_mpi();
}

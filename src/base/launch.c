#include "base/launch.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/nanoseconds.h"

typedef struct {
    const char *rank, *size;
    const char *sign; /* another variable that must be set */
    bool is_by_hand;
    const char *job[6];
} launcher;

#define OF_TORCHRUN                                                                                       \
    {                                                                                                     \
        "MASTER_ADDR", "MASTER_PORT", "TORCHELASTIC_RUN_ID", "TORCHELASTIC_RESTART_COUNT", "SLURM_JOB_ID" \
    }

/* A launcher that may be started by another comes before it. Scripts also set torchrun's variables by themselves. */
static const launcher launchers[] = {
    {.rank = "RANK", .size = "WORLD_SIZE", .sign = "TORCHELASTIC_RUN_ID", .job = OF_TORCHRUN},
    {.rank = "OMPI_COMM_WORLD_RANK",
     .size = "OMPI_COMM_WORLD_SIZE",
     .job = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"}},
    {.rank = "PMI_RANK", .size = "PMI_SIZE", .job = {"PMI_JOBID", "I_MPI_HYDRA_UUID", "FLUX_JOB_ID", "PALS_APID"}},
    {.rank = "RANK", .size = "WORLD_SIZE", .is_by_hand = true, .job = OF_TORCHRUN},
    {.rank = "PALS_RANKID", .job = {"PALS_APID"}},
    {.rank = "FLUX_TASK_RANK", .size = "FLUX_JOB_SIZE", .job = {"FLUX_JOB_ID"}},
    {.rank = "SLURM_PROCID", .size = "SLURM_STEP_NUM_TASKS", .job = {"SLURM_JOB_ID", "SLURM_STEP_ID"}},
    {.rank = "PMIX_RANK", .job = {"PMIX_NAMESPACE"}},
};

enum { LAUNCHERS = sizeof launchers / sizeof *launchers, MOST_RANKS = 1 << 24 };

/* -1 if it holds no such number. */
static int number_in(const char *variable)
{
    const char *text = variable ? getenv(variable) : NULL;
    if (!text || *text < '0' || *text > '9')
        return -1;
    long value = strtol(text, NULL, 10);
    return value < MOST_RANKS ? (int)value : -1;
}

static const launcher *find_launcher(void)
{
    static const launcher none;
    for (const launcher *each = launchers; each < launchers + LAUNCHERS; each++) {
        int rank = number_in(each->rank);
        if (rank >= 0 && (!each->size || rank < number_in(each->size)) && (!each->sign || getenv(each->sign)))
            return each;
    }
    return &none;
}

int nl_launched_rank(void)
{
    const char *rank = find_launcher()->rank;
    return rank ? number_in(rank) : 0;
}

int nl_launched_size(void)
{
    const char *size = find_launcher()->size;
    return size ? number_in(size) : nl_launched_rank() == 0;
}

const char *nl_rank_variable(void)
{
    return find_launcher()->rank;
}

bool nl_is_launched_by_hand(void)
{
    return find_launcher()->is_by_hand;
}

const char *const *nl_job_variables(void)
{
    return find_launcher()->job;
}

bool nl_is_under_valgrind(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    return preloaded && strstr(preloaded, "/vgpreload_core");
}

/* The variable is "PROCESS STARTED[,INODE]... LENGTH TEMPORARY FILE", where the length is that of the next. */
bool nl_launch_read(nl_launch *launch)
{
    char *rest = getenv(NL_RUN_VARIABLE);
    if (!rest)
        return false;
    *launch = (nl_launch){.first_process = strtol(rest, &rest, 10)};
    launch->started_ns = strtoll(rest, &rest, 10);
    for (int i = 0; i < NL_MOST_EARLIER_FILES && *rest == ','; i++)
        launch->earlier_files[i] = strtoull(rest + 1, &rest, 10);
    size_t length = strtoul(rest, &rest, 10);
    rest += *rest == ' ';
    launch->temporary = rest;
    launch->temporary_bytes = (int)strnlen(rest, length);
    rest += launch->temporary_bytes;
    launch->first_file = rest + (*rest == ' ');
    return true;
}

nl_launch nl_launch_new(long first_process)
{
    const char *chosen = getenv("TMPDIR"), *temporary = chosen && *chosen == '/' ? chosen : P_tmpdir;
    return (nl_launch){.first_process = first_process,
                       .started_ns = nl_ns_since_1970(),
                       .temporary = temporary,
                       .temporary_bytes = (int)strnlen(temporary, PATH_MAX),
                       .first_file = ""};
}

static bool is_of_starting_second(const nl_launch *launch, const struct stat *file)
{
    return file->st_mtim.tv_nsec == 0 && file->st_mtim.tv_sec == launch->started_ns / NL_SECOND_NS;
}

/* The first place in the list that has this value, or -1. */
static int find_earlier(const nl_launch *launch, uint64_t inode)
{
    for (int i = 0; i < NL_MOST_EARLIER_FILES; i++)
        if (launch->earlier_files[i] == inode)
            return i;
    return -1;
}

void nl_launch_expect(nl_launch *launch, const char *path)
{
    struct stat file;
    int vacant = find_earlier(launch, 0);
    if (vacant >= 0 && stat(path, &file) == 0 && is_of_starting_second(launch, &file))
        launch->earlier_files[vacant] = file.st_ino;
}

bool nl_launch_announce(const nl_launch *launch)
{
    enum { NUMBER_BYTES = 24 };
    char text[(3 + NL_MOST_EARLIER_FILES) * NUMBER_BYTES + 2 * PATH_MAX];
    int length = snprintf(text, sizeof text, "%ld %lld", launch->first_process, (long long)launch->started_ns);
    for (int i = 0; i < NL_MOST_EARLIER_FILES && launch->earlier_files[i]; i++)
        length += snprintf(text + length, NUMBER_BYTES, ",%llu", (unsigned long long)launch->earlier_files[i]);
    snprintf(text + length, sizeof text - (size_t)length, " %d %.*s %s", launch->temporary_bytes,
             launch->temporary_bytes, launch->temporary, launch->first_file);
    return setenv(NL_RUN_VARIABLE, text, true) == 0;
}

bool nl_launch_has_written(const nl_launch *launch, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || file.st_size == 0)
        return false;
    return is_of_starting_second(launch, &file) ? find_earlier(launch, file.st_ino) < 0
                                                : nl_timespec_ns(file.st_mtim) > launch->started_ns;
}
